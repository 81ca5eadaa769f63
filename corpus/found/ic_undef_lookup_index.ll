; run: opt -passes=instcombine -mtriple=x86_64-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: more-poison
; why: `vpermilvar` with an undef index becomes poison, not one of its lanes
; needs: undef
define <4 x float> @ic_undef_lookup_index(<4 x float> %a) {
  %v0 = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> %a, <4 x i32> undef)
  ret <4 x float> %v0
}

declare <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float>, <4 x i32>)
