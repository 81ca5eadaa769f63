; run: llc -O2 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=0
; bad: 22
; good: 13 14 15 16 19
; kind: hang
; why: Legalizing `ctlz` of `<2 x i1>` never ends
define <2 x i1> @gisel_bool_ctlz_hang(<2 x i1> %a) {
  %v0 = call <2 x i1> @llvm.ctlz.v2i1(<2 x i1> %a, i1 false)
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.ctlz.v2i1(<2 x i1>, i1)
