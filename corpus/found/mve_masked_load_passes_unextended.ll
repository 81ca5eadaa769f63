; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A masked load is made to extend its lanes, and the lanes that it passes through are left unextended
; input: <250, 55, 88, 74>; <250, 56, 87, 75>; i8 <141>; <129, 251, 0, 240>; <127, 254, 57, 129>
; expect: <1, 0>
; passes: llc -O0
define <4 x i1> @mve_masked_load_passes_unextended(<4 x i8> %a, <4 x i8> %b, ptr %c, <4 x i8> %d, <4 x i8> %e) {
  %v0 = icmp eq <4 x i8> %a, %b
  %v1 = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr %c, i32 1, <4 x i1> %v0, <4 x i8> %d)
  %v2.all = call { <4 x i8>, <4 x i1> } @llvm.smul.with.overflow.v4i8(<4 x i8> %e, <4 x i8> %v1)
  %v2 = extractvalue { <4 x i8>, <4 x i1> } %v2.all, 0
  %v3 = extractvalue { <4 x i8>, <4 x i1> } %v2.all, 1
  ret <4 x i1> %v3
}

declare <4 x i8> @llvm.masked.load.v4i8.p0(ptr, i32, <4 x i1>, <4 x i8>)
declare { <4 x i8>, <4 x i1> } @llvm.smul.with.overflow.v4i8(<4 x i8>, <4 x i8>)
