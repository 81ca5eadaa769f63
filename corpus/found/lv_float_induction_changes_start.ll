; run: opt -passes=loop-vectorize -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 14 15 16 19 22
; good:
; kind: wrong-value
; why: The first value of a `reassoc` float induction is computed as `start + 0 * step`, which loses the sign of a zero
; dispute: LangRef does not say whether `reassoc` reaches back through a `phi`
; input: -0.0; float <1, 1>
; expect: %b = <0x80000000>
; passes: llc -O0 -mtriple=x86_64-linux-gnu -mcpu=haswell
define void @lv_float_induction_changes_start(float %a, ptr %b) {
bb0:
  br label %bb1
bb1:
  %v0 = phi i8 [ 0, %bb0 ], [ %v2, %bb1 ]
  %v1 = phi float [ %a, %bb0 ], [ %v3, %bb1 ]
  %v2 = add i8 %v0, 1
  %v3 = fadd reassoc float %v1, 0x0000000000000000
  %v4 = getelementptr i32, ptr %b, i8 %v0
  store float %v1, ptr %v4, align 4
  %v5 = icmp ne i8 %v2, 2
  br i1 %v5, label %bb1, label %bb2
bb2:
  ret void
}
