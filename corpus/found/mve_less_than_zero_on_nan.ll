; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `fcmp olt` with zero becomes `vcmp.f32 lt`, which is true of a NaN
; input: <0x7fc00000, 1.0, -1.0, 0.0>
; expect: <0, 0, -1, 0>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define <4 x i32> @mve_less_than_zero_on_nan(<4 x float> %a) {
  %v0 = fcmp olt <4 x float> %a, zeroinitializer
  %v1 = sext <4 x i1> %v0 to <4 x i32>
  ret <4 x i32> %v1
}
