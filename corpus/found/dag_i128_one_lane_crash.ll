; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 13 14 15 16 19
; kind: crash
; why: `add <1 x i128> %a, %a` cannot be scalarized
; needs: odd widths
define <1 x i128> @dag_i128_one_lane_crash(<1 x i128> %a) {
  %v0 = add <1 x i128> %a, %a
  ret <1 x i128> %v0
}
