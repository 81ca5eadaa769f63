; run: opt -passes=instcombine
; bad: 13 14 15 16 19 22
; good:
; kind: more-poison
; why: `fshl(0, x, <0, 1>)` becomes `lshr x, <8, 7>`, which is poison in lane 0
; upstream: https://github.com/llvm/llvm-project/issues/210605
define <2 x i8> @ic_fshl_zero_amount(<2 x i8> %a) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %a, <2 x i8> <i8 0, i8 1>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
