; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z16
; bad: 15 16 19 22
; good:
; kind: wrong-value
; why: A shuffle of a `bswap` of two registers takes a lane from the wrong bytes
; input: <0x201, 0x403, 0x605, 0x807, 0xa09, 0xc0b, 0xe0d, 0x100f, 0x1211, 0x1413, 0x1615, 0x1817, 0x1a19, 0x1c1b, 0x1e1d, 0x201f>
; expect: <_, 0x304, 0x506, 0x1d1e>
; passes: llc -O0 -mtriple=aarch64_be-linux-gnu
target datalayout = "E"

define <4 x i16> @z_byte_swap_in_shuffle(<16 x i16> %a) {
  %v0 = call <16 x i16> @llvm.bswap.v16i16(<16 x i16> %a)
  %v1 = shufflevector <16 x i16> %v0, <16 x i16> poison, <4 x i32> <i32 poison, i32 1, i32 2, i32 14>
  ret <4 x i16> %v1
}

declare <16 x i16> @llvm.bswap.v16i16(<16 x i16>)
