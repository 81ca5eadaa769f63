; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 22
; good:
; kind: crash
; why: `maximumnum` of scalable vectors is unrolled as if their length were fixed
define <vscale x 2 x float> @sve_maximumnum_crash(<vscale x 2 x float> %a, <vscale x 2 x float> %b) {
  %v0 = call <vscale x 2 x float> @llvm.maximumnum.nxv2f32(<vscale x 2 x float> %a, <vscale x 2 x float> %b)
  ret <vscale x 2 x float> %v0
}

declare <vscale x 2 x float> @llvm.maximumnum.nxv2f32(<vscale x 2 x float>, <vscale x 2 x float>)
