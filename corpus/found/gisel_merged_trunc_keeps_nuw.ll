; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -global-isel -global-isel-abort=0
; bad: 19 22
; good:
; kind: wrong-value
; why: Two `trunc`s become one, with the `nuw` that only the first has
; input: 0x201; 0
; expect: 1
; passes: llc -O0 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
define i16 @gisel_merged_trunc_keeps_nuw(i16 %a, i1 %b) {
  %v0 = trunc nuw i16 %a to i8
  %v1 = trunc i16 %a to i8
  %v2 = select i1 %b, i8 %v0, i8 %v1
  %v3 = zext i8 %v2 to i16
  ret i16 %v3
}
