; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `fptosi (x + x)` to narrow lanes becomes a fixed-point `vcvt` that gives zeros
; input: <1, 2, 3, 4, 5, 6, 7, 8>
; expect: <2>
; passes: llc -O0
define <8 x i8> @mve_doubled_conversion(<8 x i8> %a) {
  %v0 = sitofp <8 x i8> %a to <8 x float>
  %v1 = sitofp <8 x i8> %a to <8 x float>
  %v2 = fadd <8 x float> %v0, %v1
  %v3 = fptosi <8 x float> %v2 to <8 x i8>
  ret <8 x i8> %v3
}
