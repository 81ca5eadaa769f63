; run: llc -O2 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=0
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: A splat of `<1 x i32>` before a `trunc` is dropped
; input: <0x4030201>
; expect: <1, 1>
; passes: llc-19 -O2 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=0
define <2 x i8> @gisel_splat_of_one_lane(<1 x i32> %a) {
  %v0 = shufflevector <1 x i32> %a, <1 x i32> poison, <2 x i32> <i32 0, i32 0>
  %v1 = trunc <2 x i32> %v0 to <2 x i8>
  ret <2 x i8> %v1
}
