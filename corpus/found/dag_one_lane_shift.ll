; run: llc -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
; bad: 22
; good: 16 19
; kind: wrong-value
; why: A shift right of `<1 x i8>` shifts the whole register without extending the lane first
; input: 0x1fe
; expect: <127>
; passes: llc-19 -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
define <1 x i8> @dag_one_lane_shift(i32 %a) {
  %v0 = trunc i32 %a to i8
  %v1 = bitcast i8 %v0 to <1 x i8>
  %v2 = lshr <1 x i8> %v1, <i8 1>
  ret <1 x i8> %v2
}
