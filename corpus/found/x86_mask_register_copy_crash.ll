; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=znver5
; bad: 19 22
; good:
; kind: crash
; why: A `<1 x i1>` that is computed in a mask register cannot be copied to an argument
define void @x86_mask_register_copy_crash(<1 x i1> %a, <1 x i1> %b) {
  %v0 = add <1 x i1> <i1 true>, %a
  %v1 = call <8 x i1> @callee.9d4119a421654d87(<1 x i1> %v0, <1 x i1> %b)
  ret void
}

define internal <8 x i1> @callee.9d4119a421654d87(<1 x i1> %a, <1 x i1> %b) noinline {
  %v0 = shufflevector <1 x i1> %b, <1 x i1> poison, <1 x i32> <i32 0>
  %v1 = shufflevector <1 x i1> %v0, <1 x i1> poison, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0>
  ret <8 x i1> %v1
}
