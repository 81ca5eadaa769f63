; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z15
; bad: 22
; good:
; kind: wrong-value
; why: Lane 1 of a `<2 x half>` cast to integers is read from a general register that nothing wrote
; input: <3.0577183e-5, 6.121397e-5>
; expect: <513.0, 1027.0>
; passes: llc -O0 -mtriple=s390x-linux-gnu -mcpu=z15
target datalayout = "E"

define <2 x half> @z_half_lane_from_wrong_register(<2 x half> %a) {
  %v0 = bitcast <2 x half> %a to <2 x i16>
  %v1 = uitofp <2 x i16> %v0 to <2 x half>
  ret <2 x half> %v1
}
