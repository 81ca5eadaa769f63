; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr8
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: The amount of a rotation of `i128` lanes is misread: one by 1 is dropped, and one by 8 or by a variable crashes
; needs: odd widths
; input: <2, 4>
; expect: <1, 2>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define <2 x i128> @ppc_i128_rotate_dropped(<2 x i128> %a) {
  %v0 = call <2 x i128> @llvm.fshr.v2i128(<2 x i128> %a, <2 x i128> %a, <2 x i128> <i128 1, i128 1>)
  ret <2 x i128> %v0
}

declare <2 x i128> @llvm.fshr.v2i128(<2 x i128>, <2 x i128>, <2 x i128>)
