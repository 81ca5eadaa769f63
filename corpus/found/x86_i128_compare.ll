; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 19 22
; good: 13 14 15 16
; kind: wrong-value
; why: `icmp sge <1 x i128> %a, 1` takes the high half of the constant to be 1
; needs: odd widths
; input: <147>
; expect: <1>
; passes: llc-16 -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
define <1 x i1> @x86_i128_compare(<1 x i128> %a) {
  %v0 = icmp sge <1 x i128> %a, <i128 1>
  ret <1 x i1> %v0
}
