; run: opt -passes=vector-combine -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: A ladder of `umin` and `mul` becomes a `umin` reduction
; input: <1, 2, 1, 2>
; expect: 2
; passes: llc -O0
define i8 @vc_reduction_mixed_operations(<4 x i8> %a) {
  %v0 = shufflevector <4 x i8> %a, <4 x i8> poison, <4 x i32> <i32 2, i32 3, i32 poison, i32 poison>
  %v1 = call <4 x i8> @llvm.umin.v4i8(<4 x i8> %a, <4 x i8> %v0)
  %v2 = shufflevector <4 x i8> %v1, <4 x i8> poison, <4 x i32> <i32 1, i32 poison, i32 poison, i32 poison>
  %v3 = mul <4 x i8> %v2, %v1
  %v4 = extractelement <4 x i8> %v3, i32 0
  ret i8 %v4
}

declare <4 x i8> @llvm.umin.v4i8(<4 x i8>, <4 x i8>)
