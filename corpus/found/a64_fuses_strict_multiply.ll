; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: An `fmul` without `contract` is fused into an `fadd` that has it
; input: <28.360823, -11.074124, 0.14805657, -1.5065022e-30>; <-0.59597015, 0.030373275, 0.057941884, 3.4476424e-25>; <-2.7643938, 2.0691948, 4.623371, -0.060474455>
; expect: <-19.6666, 1.7328374, 4.63195, -0.060474455>
; passes: llc -O0 -mtriple=aarch64-linux-gnu
define <4 x float> @a64_fuses_strict_multiply(<4 x float> %a, <4 x float> %b, <4 x float> %c) {
  %v0 = fmul <4 x float> %a, %b
  %v1 = fadd contract <4 x float> %v0, %c
  ret <4 x float> %v1
}
