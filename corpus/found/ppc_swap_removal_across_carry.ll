; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr8
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: Swaps of doublewords are removed around `vadduqm`, which then carries the wrong way
; needs: odd widths
; input: i64 <1, 2, 3, 4>; i64 <0, 0, 0, 0>
; expect: %b = <0, 1, 2, 3>
; passes: llc -O0 -mtriple=powerpc64le-linux-gnu -mcpu=pwr8
define void @ppc_swap_removal_across_carry(ptr %a, ptr %b) {
  %v0 = load <4 x i64>, ptr %a, align 1
  %v1 = zext <4 x i64> %v0 to <4 x i128>
  %v2 = add <4 x i128> %v1, <i128 -1, i128 -1, i128 -1, i128 -1>
  %v3 = trunc <4 x i128> %v2 to <4 x i64>
  store <4 x i64> %v3, ptr %b, align 1
  ret void
}
