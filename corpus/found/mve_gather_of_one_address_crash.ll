; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 13 14 15 16 19 22
; good:
; kind: crash
; why: A gather with offsets of `<4 x i64>` zeros leaves an intrinsic that cannot be selected
define <4 x float> @mve_gather_of_one_address_crash(ptr %a, <4 x float> %b) {
  %v0 = getelementptr i32, ptr %a, <4 x i64> zeroinitializer
  %v1 = call <4 x float> @llvm.masked.gather.v4f32.v4p0(<4 x ptr> %v0, i32 4, <4 x i1> <i1 true, i1 true, i1 true, i1 true>, <4 x float> %b)
  ret <4 x float> %v1
}

declare <4 x float> @llvm.masked.gather.v4f32.v4p0(<4 x ptr>, i32, <4 x i1>, <4 x float>)
