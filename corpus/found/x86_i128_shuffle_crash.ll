; run: llc -O2 -mtriple=i686-linux-gnu -mcpu=haswell
; bad: 22
; good: 13 14 15 16 19
; kind: crash
; why: Combining a shuffle of an `i128` cast to `<8 x i16>` crashes
; needs: odd widths
define <16 x i16> @x86_i128_shuffle_crash(<1 x i128> %a, <16 x i16> %b) {
  %v0 = bitcast <1 x i128> %a to <8 x i16>
  %v1 = shufflevector <16 x i16> %b, <16 x i16> poison, <8 x i32> <i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 15>
  %v2 = shufflevector <8 x i16> %v0, <8 x i16> %v1, <16 x i32> <i32 8, i32 poison, i32 poison, i32 poison, i32 4, i32 poison, i32 poison, i32 poison, i32 8, i32 poison, i32 poison, i32 poison, i32 0, i32 poison, i32 poison, i32 poison>
  ret <16 x i16> %v2
}
