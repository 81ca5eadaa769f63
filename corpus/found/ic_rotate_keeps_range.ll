; run: opt -passes=instcombine
; bad: 19 22
; good:
; kind: more-poison
; why: The operand of a rotate loses bits that are not demanded, and the call keeps its `range`
define <1 x i32> @ic_rotate_keeps_range(<1 x i32> %a) {
  %v0 = or <1 x i32> <i32 2>, %a
  %v1 = call range(i32 4026531840, 268435456) <1 x i32> @llvm.fshl.v1i32(<1 x i32> %v0, <1 x i32> %v0, <1 x i32> <i32 -1>)
  %v2 = and <1 x i32> %v1, <i32 3>
  ret <1 x i32> %v2
}

declare <1 x i32> @llvm.fshl.v1i32(<1 x i32>, <1 x i32>, <1 x i32>)
