; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z15
; bad: 22
; good:
; kind: crash
; why: A bitcast from `i16` to `half` that scalarizing leaves cannot be selected
target datalayout = "E"

define <8 x float> @z_half_bitcast_crash(<8 x i32> %a) {
  %v0 = trunc <8 x i32> %a to <8 x i16>
  %v1 = bitcast <8 x i16> %v0 to <8 x half>
  %v2 = fpext <8 x half> %v1 to <8 x float>
  ret <8 x float> %v2
}
