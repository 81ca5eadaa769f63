; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 16 19 22
; good: 13 14 15
; kind: wrong-value
; why: An out-of-range `fptoui` to `i10` is not masked before its lanes are packed, and spoils the next lane
; needs: odd widths
; input: <0.0, 0.0, 65535.0, 0.0>; i8 <0, 0, 0, 0, 0, 0, 0, 0>
; expect: %b = <0, 0, _, _, 0>
; passes: llc-15 -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
define void @dag_poison_lane_spills(<4 x float> %a, ptr %b) {
  %v0 = fptoui <4 x float> %a to <4 x i10>
  store <4 x i10> %v0, ptr %b, align 1
  ret void
}
