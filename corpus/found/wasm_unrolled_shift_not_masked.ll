; run: llc -O2 -mtriple=wasm32-unknown-unknown -mattr=+simd128
; bad: 14 15 16 19 22
; good: 13
; kind: wrong-value
; why: An unrolled `lshr` of bytes shifts lanes that were not cut to eight bits
; input: <1, 2>
; expect: <127, 63>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define <2 x i8> @wasm_unrolled_shift_not_masked(<2 x i8> %a) {
  %v0 = lshr <2 x i8> <i8 -1, i8 -1>, %a
  ret <2 x i8> %v0
}
