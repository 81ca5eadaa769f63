; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z16
; bad: 22
; good: 19
; kind: new-ub
; why: A `half` is loaded by an instruction that reads four bytes
; input: half <3.1269531>; <0x201>
; expect: _
; passes: llc-19 -O2 -mtriple=s390x-linux-gnu -mcpu=z16
target datalayout = "E"

define <1 x i1> @z_half_load_four_bytes(ptr %a, <1 x i16> %b) {
  %v0 = load <1 x half>, ptr %a, align 2
  %v1 = bitcast <1 x half> %v0 to <1 x i16>
  %v2 = icmp eq <1 x i16> %v1, %b
  ret <1 x i1> %v2
}
