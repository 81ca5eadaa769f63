; run: opt -passes=vector-combine -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: A ladder that adds one lane twice becomes a plain reduction
; upstream: https://github.com/llvm/llvm-project/pull/200778
; input: <0, 1, 0>
; expect: 2
; passes: llc -O0
define i8 @vc_reduction_duplicate_lane(<3 x i8> %a) {
  %v0 = shufflevector <3 x i8> %a, <3 x i8> poison, <3 x i32> <i32 1, i32 2, i32 poison>
  %v1 = add <3 x i8> %a, %v0
  %v2 = shufflevector <3 x i8> %v1, <3 x i8> poison, <3 x i32> <i32 1, i32 poison, i32 poison>
  %v3 = add <3 x i8> %v1, %v2
  %v4 = extractelement <3 x i8> %v3, i32 0
  ret i8 %v4
}
