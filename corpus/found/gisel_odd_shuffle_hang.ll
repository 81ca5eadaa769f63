; run: llc -O2 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=0
; bad: 19 22
; good: 13 14 15 16
; kind: hang
; why: Legalizing a shuffle of `<3 x i16>` to twelve lanes never ends
define <12 x i16> @gisel_odd_shuffle_hang(<3 x i16> %a) {
  %v0 = shufflevector <3 x i16> %a, <3 x i16> poison, <12 x i32> <i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 2, i32 poison, i32 poison, i32 poison>
  ret <12 x i16> %v0
}
