; run: llc -O2 -mtriple=wasm32-unknown-unknown -mattr=+simd128
; bad: 22
; good: 13 14 15 16 19
; kind: crash
; why: Casting a comparison of `<32 x i32>` to `i32` crashes
; upstream: https://github.com/llvm/llvm-project/issues/190306
define i32 @wasm_wide_mask_crash(<2 x i32> %a) {
  %v0 = shufflevector <2 x i32> %a, <2 x i32> poison, <32 x i32> <i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 1, i32 poison, i32 poison>
  %v1 = icmp eq <32 x i32> %v0, zeroinitializer
  %v2 = bitcast <32 x i1> %v1 to i32
  ret i32 %v2
}
