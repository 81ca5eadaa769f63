; run: llc -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
; bad: 22
; good: 16 19
; kind: wrong-value
; why: A compare and select with `nnan` but no `nsz` becomes a minimum, which orders the zeros
; upstream: https://github.com/llvm/llvm-project/issues/119792
; input: -0.0; 0.0
; expect: 0.0
; passes: llc-19 -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
define float @dag_select_to_min_zero_sign(float %a, float %b) {
  %v0 = fcmp olt float %a, %b
  %v1 = select nnan i1 %v0, float %a, float %b
  ret float %v1
}
