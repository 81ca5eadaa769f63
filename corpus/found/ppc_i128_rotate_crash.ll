; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr8
; bad: 13 14 15 16 19 22
; good:
; kind: crash
; why: Lowering a rotation of `i128` lanes by a variable crashes
; needs: odd widths
define <2 x i128> @ppc_i128_rotate_crash(<2 x i128> %a, <2 x i128> %b) {
  %v0 = call <2 x i128> @llvm.fshr.v2i128(<2 x i128> %a, <2 x i128> %a, <2 x i128> %b)
  ret <2 x i128> %v0
}

declare <2 x i128> @llvm.fshr.v2i128(<2 x i128>, <2 x i128>, <2 x i128>)
