; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 15 16 19 22
; good:
; kind: crash
; why: `vector.splice` of `<vscale x 1 x i1>` leaves a load that cannot be selected
define <vscale x 1 x i1> @sve_splice_one_bool_crash(<vscale x 1 x i1> %a, <vscale x 1 x i1> %b) {
  %v0 = call <vscale x 1 x i1> @llvm.experimental.vector.splice.nxv1i1(<vscale x 1 x i1> %a, <vscale x 1 x i1> %b, i32 -1)
  ret <vscale x 1 x i1> %v0
}

declare <vscale x 1 x i1> @llvm.experimental.vector.splice.nxv1i1(<vscale x 1 x i1>, <vscale x 1 x i1>, i32)
