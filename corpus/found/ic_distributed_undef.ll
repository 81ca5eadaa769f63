; run: opt -passes=instcombine -mtriple=aarch64-linux-gnu -mattr=+sve
; bad: 19 22
; good: 13 14 15 16
; kind: more-poison
; why: `(a + 1) * undef` is multiplied out, and the two uses of undef may differ
; needs: undef
define <2 x i8> @ic_distributed_undef(<2 x i8> %a) {
  %v0 = add <2 x i8> %a, <i8 1, i8 1>
  %v1 = mul <2 x i8> %v0, <i8 0, i8 undef>
  ret <2 x i8> %v1
}
