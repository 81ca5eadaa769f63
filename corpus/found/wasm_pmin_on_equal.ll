; run: llc -O2 -mtriple=wasm32-unknown-unknown -mattr=+simd128
; bad: 19 22
; good: 13 14 15 16
; kind: wrong-value
; why: A select on `oge` becomes `f32x4.pmin`, which takes the other arm for two zeros
; input: <0.0, -0.0>; <-0.0, 0.0>
; expect: <-0.0, 0.0>
; passes: llc-16 -O2 -mtriple=wasm32-unknown-unknown -mattr=+simd128
define <2 x float> @wasm_pmin_on_equal(<2 x float> %a, <2 x float> %b) {
  %v0 = fcmp oge <2 x float> %a, %b
  %v1 = select <2 x i1> %v0, <2 x float> %b, <2 x float> %a
  ret <2 x float> %v1
}
