; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 13 14 15 16 19 22
; good:
; kind: crash
; why: A select of two gathers of `<4 x i8>` crashes the pass that lowers gathers
define <4 x i1> @mve_select_of_gathers_crash(<4 x ptr> %a, <4 x i1> %b, <4 x i8> %c, <4 x ptr> %d, <4 x i1> %e, <4 x i8> %f, <4 x i1> %g) {
  %v0 = call <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr> %a, i32 1, <4 x i1> %b, <4 x i8> %c)
  %v1 = call <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr> %d, i32 1, <4 x i1> %e, <4 x i8> %f)
  %v2 = select <4 x i1> %g, <4 x i8> %v0, <4 x i8> %v1
  %v3 = icmp ult <4 x i8> %v2, zeroinitializer
  ret <4 x i1> %v3
}

declare <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr>, i32, <4 x i1>, <4 x i8>)
