; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 19
; kind: new-ub
; why: The known bits of a poison index remove its clamp, so a lane is loaded from far outside its vector
; needs: poison
; input: i8 <0, 0, 193, 194>; 0xfbfcfdfe
; expect: _
; passes: llc-19 -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
define i8 @dag_poison_index_not_clamped(ptr %a, i32 %b) {
  %at2.0 = getelementptr i8, ptr %a, i64 2
  %v0 = load <2 x i8>, ptr %at2.0, align 2
  %v1 = trunc nuw i32 %b to i1
  %v2 = extractelement <2 x i8> %v0, i1 %v1
  ret i8 %v2
}
