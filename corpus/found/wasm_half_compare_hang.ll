; run: llc -O2 -mtriple=wasm32-unknown-unknown -mattr=+simd128
; bad: 22
; good: 13 14 15 16 19
; kind: hang
; why: Legalizing a comparison of `<2 x half>` never ends
define <2 x i1> @wasm_half_compare_hang(<2 x half> %a, <2 x half> %b) {
  %v0 = fcmp oeq <2 x half> %a, %b
  ret <2 x i1> %v0
}
