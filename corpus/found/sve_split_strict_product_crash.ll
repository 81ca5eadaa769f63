; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 22
; good:
; kind: crash
; why: Splitting a constrained `fmul` of scalable vectors asks for a fixed number of lanes
define void @sve_split_strict_product_crash(<vscale x 8 x float> %a, <vscale x 8 x float> %b) strictfp {
  %v0 = call <vscale x 8 x float> @llvm.experimental.constrained.fmul.nxv8f32(<vscale x 8 x float> %a, <vscale x 8 x float> %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}

declare <vscale x 8 x float> @llvm.experimental.constrained.fmul.nxv8f32(<vscale x 8 x float>, <vscale x 8 x float>, metadata, metadata)
