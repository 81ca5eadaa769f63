; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 22
; good: 16 19
; kind: wrong-value
; why: A `vp.merge` that is folded into a masked extension loses the lanes that it passes through
; input: <101, 184, 38, 100, 143, 227, 235, 71, 152, 34, 169, 201, 117, 57, 133, 0, 83, 51, 39, 18, 196, 173, 66, 103, 69, 240, 113, 222, 79, 51, 60, 230, 167, 53, 26, 153, 66, 35, 111, 60, 142, 119, 168, 219, 111, 244, 145, 33, 148, 2, 99, 244, 138, 65, 34, 125, 253, 218, 72, 16, 18, 51, 65, 174>; <0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 0, 1, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 1, 0, 0, 1, 1, 0, 1, 0, 1, 1>; 53; <0xd4e8, 0xc946, 0x44b2, 0xf5b1, 0xb20c, 0xdbdf, 0x9206, 0xaf2d, 0x7f40, 0xdb9c, 0x9f41, 0x3850, 0xba8, 0xc5f7, 0x368f, 0xabc4, 0xd039, 0xb48d, 0x4482, 0xc122, 0x8c87, 0x3bd2, 0xc416, 0xcf1, 0x1cf3, 0x202b, 0x486c, 0xf3b0, 0xf0d1, 0x2a2f, 0xb532, 0x22f4, 0x896a, 0x2733, 0x38ac, 0x3a0a, 0x2d36, 0x8271, 0xb41c, 0x63c5, 0x35be, 0x358, 0x27e5, 0x507, 0xd07d, 0x53e7, 0x3e38, 0xd6aa, 0x75c2, 0x9237, 0x8140, 0xd5ba, 0xa839, 0x84ae, 0xd886, 0xeef1, 0x749a, 0x24b0, 0x4f8, 0xfc14, 0x7224, 0xb0c1, 0x1f30, 0x8e15>
; expect: <0xd4e8>
; passes: llc-19 -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
define <64 x i16> @rvv_merge_folded_into_extension(<64 x i8> %a, <64 x i1> %b, i32 %c, <64 x i16> %d) {
  %v0 = call <64 x i16> @llvm.vp.zext.v64i16.v64i8(<64 x i8> %a, <64 x i1> %b, i32 %c)
  %v1 = call <64 x i16> @llvm.vp.merge.v64i16(<64 x i1> %b, <64 x i16> %v0, <64 x i16> %d, i32 %c)
  ret <64 x i16> %v1
}

declare <64 x i16> @llvm.vp.merge.v64i16(<64 x i1>, <64 x i16>, <64 x i16>, i32)
declare <64 x i16> @llvm.vp.zext.v64i16.v64i8(<64 x i8>, <64 x i1>, i32)
