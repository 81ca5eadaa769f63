; run: opt -O3 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 19 22
; good: 13 14 15 16
; kind: more-poison
; why: The undef lane of a vector that is built from loads becomes poison
; needs: undef
define <4 x i32> @slp_undef_lane_to_poison(ptr %a) {
  %v0 = load i32, ptr %a, align 4
  %v1 = insertelement <4 x i32> undef, i32 %v0, i32 0
  %at5.0 = getelementptr i8, ptr %a, i64 4
  %v2 = load i32, ptr %at5.0, align 4
  %v3 = insertelement <4 x i32> %v1, i32 %v2, i32 1
  %v4 = load i32, ptr %a, align 4
  %v5 = insertelement <4 x i32> %v3, i32 %v4, i32 2
  ret <4 x i32> %v5
}
