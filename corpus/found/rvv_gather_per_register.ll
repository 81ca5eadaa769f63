; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 22
; good: 14 15 16 19
; kind: wrong-value
; why: A shuffle that repeats in each 128 bits is gathered register by register, whatever the vector length
; vector-bits: 256
; input: <0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15>
; expect: <2, _, 2, 0, _, _, _, _, _, _, _, _, 14>
; passes: llc-19 -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
define <16 x i32> @rvv_gather_per_register(<16 x i32> %a) {
  %v0 = shufflevector <16 x i32> %a, <16 x i32> poison, <16 x i32> <i32 2, i32 poison, i32 2, i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 14, i32 poison, i32 poison, i32 poison>
  ret <16 x i32> %v0
}
