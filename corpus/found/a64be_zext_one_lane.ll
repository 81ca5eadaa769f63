; run: llc -O2 -mtriple=aarch64_be-linux-gnu
; bad: 16 19 22
; good: 13 14 15
; kind: wrong-value
; why: `zext <1 x i8> to <1 x i16>` puts the byte in the high half
; input: <1>
; expect: <1>
; passes: llc-15 -O2 -mtriple=aarch64_be-linux-gnu
target datalayout = "E"

define <1 x i16> @a64be_zext_one_lane(<1 x i8> %a) {
  %v0 = zext <1 x i8> %a to <1 x i16>
  ret <1 x i16> %v0
}
