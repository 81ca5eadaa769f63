; run: llc -O2 -mtriple=wasm32-unknown-unknown -mattr=+simd128
; bad: 22
; good: 13 14 15 16 19
; kind: hang
; why: Legalizing the types of a comparison of `<2 x half>` never ends, as for `<2 x bfloat>` on z
; upstream: https://github.com/llvm/llvm-project/issues/189251
define <2 x i1> @dag_half_compare_hang(<2 x half> %a, <2 x half> %b) {
  %v0 = fcmp oeq <2 x half> %a, %b
  ret <2 x i1> %v0
}
