; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `fneg (fma a, b, c)` becomes `fnmadd`, which negates the terms and so gives the other zero
; input: 0.0; -0.0; 0.0
; expect: -0.0
; passes: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
define float @a64_negated_fma_zero_sign(float %a, float %b, float %c) {
  %v0 = call float @llvm.fma.f32(float %a, float %b, float %c)
  %v1 = fneg float %v0
  ret float %v1
}

declare float @llvm.fma.f32(float, float, float)
