; run: llc -O2 -mtriple=wasm32-unknown-unknown -mattr=+simd128
; bad: 22
; good: 13 14 15 16 19
; kind: crash
; why: Legalizing `umul.with.overflow` of `<6 x i32>` crashes
define <6 x i32> @wasm_multiply_overflow_crash(<6 x i32> %a, <6 x i32> %b) {
  %v0.all = call { <6 x i32>, <6 x i1> } @llvm.umul.with.overflow.v6i32(<6 x i32> %a, <6 x i32> %b)
  %v0 = extractvalue { <6 x i32>, <6 x i1> } %v0.all, 0
  %v1 = extractvalue { <6 x i32>, <6 x i1> } %v0.all, 1
  ret <6 x i32> %v0
}

declare { <6 x i32>, <6 x i1> } @llvm.umul.with.overflow.v6i32(<6 x i32>, <6 x i32>)
