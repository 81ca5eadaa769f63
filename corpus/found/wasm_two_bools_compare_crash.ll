; run: llc -O2 -mtriple=wasm32-unknown-unknown -mattr=+simd128
; bad: 22
; good: 13 14 15 16 19
; kind: crash
; why: Combining a comparison of `<2 x i1>` cast to `i2` crashes
; needs: odd widths
define i1 @wasm_two_bools_compare_crash(<2 x i1> %a, i2 %b) {
  %v0 = bitcast <2 x i1> %a to i2
  %v1 = icmp eq i2 %v0, %b
  ret i1 %v1
}
