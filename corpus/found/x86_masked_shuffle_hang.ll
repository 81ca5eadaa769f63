; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; bad: 22
; good: 13 14 15 16 19
; kind: hang
; why: Combining a select of two shuffles never ends
define <2 x i32> @x86_masked_shuffle_hang(<4 x i32> %a, <4 x i32> %b, <4 x i1> %c) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 poison, i32 poison, i32 2, i32 6>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> poison, <4 x i32> <i32 poison, i32 poison, i32 poison, i32 2>
  %v2 = select <4 x i1> %c, <4 x i32> %v0, <4 x i32> %v1
  %v3 = shufflevector <4 x i32> %v2, <4 x i32> poison, <2 x i32> <i32 3, i32 poison>
  ret <2 x i32> %v3
}
