; run: llc -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
; bad: 22
; good: 16 19
; kind: wrong-value
; why: A compare and select becomes a maximum, which gives a quiet NaN, neither arm, for a signalling one
; needs: NaN bits
; upstream: https://github.com/llvm/llvm-project/issues/176624
; input: 0xffbdd098
; expect: 1.0000001
; passes: llc-19 -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
define float @dag_select_to_max_signalling_nan(float %a) {
  %v0 = fcmp oge float %a, 0x3FF0000020000000
  %v1 = select i1 %v0, float %a, float 0x3FF0000020000000
  ret float %v1
}
