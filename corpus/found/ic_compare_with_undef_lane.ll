; run: opt -passes=instcombine
; bad: 19 22
; good: 13 14 15 16
; kind: wrong-value
; why: A select's arm is folded as if the undef lane of its comparison were zero
; needs: undef
; unseen: llc takes the undef lane for zero too, which hides the fault
define <2 x i8> @ic_compare_with_undef_lane(<2 x i8> %a, <2 x i8> %b) {
  %v0 = mul <2 x i8> %a, <i8 2, i8 2>
  %v1 = icmp ne <2 x i8> %a, <i8 undef, i8 0>
  %v2 = select <2 x i1> %v1, <2 x i8> %b, <2 x i8> %v0
  ret <2 x i8> %v2
}
