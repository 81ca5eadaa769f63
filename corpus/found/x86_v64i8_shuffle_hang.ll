; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; bad: 22
; good: 13 14 15 16 19
; kind: hang
; why: Legalizing a shuffle of `<64 x i8>` never ends
define <64 x i8> @x86_v64i8_shuffle_hang(<64 x i8> %a, <64 x i8> %b) {
  %v0 = add <64 x i8> %a, %b
  %v1 = shufflevector <64 x i8> %v0, <64 x i8> poison, <64 x i32> <i32 poison, i32 poison, i32 poison, i32 3, i32 4, i32 poison, i32 poison, i32 7, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 16, i32 40, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  ret <64 x i8> %v1
}
