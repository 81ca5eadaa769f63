; run: llc -O2 -mtriple=wasm32-unknown-unknown -mattr=+simd128
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: The two halves of a mask of 32 lanes are joined as `16 << (low + 16)` plus the high half
; upstream: https://github.com/llvm/llvm-project/pull/190361
; input: <1>; <2>
; expect: -2
; passes: llc-19 -O2 -mtriple=wasm32-unknown-unknown -mattr=+simd128
define i32 @wasm_bitmask_of_32_lanes(<32 x i8> %a, <32 x i8> %b) {
  %v0 = icmp eq <32 x i8> %a, %b
  %v1 = bitcast <32 x i1> %v0 to i32
  ret i32 %v1
}
