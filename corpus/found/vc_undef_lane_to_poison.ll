; run: opt -passes=vector-combine -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 13 14 15 16 19
; kind: more-poison
; why: A shuffle of a cast and undef gives poison for the undef lane
; needs: undef
define <1 x i16> @vc_undef_lane_to_poison(<2 x i8> %a) {
  %v0 = zext <2 x i8> %a to <2 x i16>
  %v1 = shufflevector <2 x i16> %v0, <2 x i16> undef, <1 x i32> <i32 2>
  ret <1 x i16> %v1
}
