; run: llc -O2 -mtriple=aarch64_be-linux-gnu
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: A byte loaded into lane 0 of a zero vector is then read from the other half of the register
; upstream: https://github.com/llvm/llvm-project/issues/225436
; input: i8 <0, 65>
; expect: 65
; passes: llc-19 -O2 -mtriple=aarch64_be-linux-gnu
define i8 @a64be_reduce_or_wrong_half(ptr %a) {
  %v0 = getelementptr i8, ptr %a, i64 1
  %v1 = load i8, ptr %v0, align 1
  %v2 = insertelement <2 x i8> zeroinitializer, i8 %v1, i32 0
  %v3 = call i8 @llvm.vector.reduce.or.v2i8(<2 x i8> %v2)
  ret i8 %v3
}

declare i8 @llvm.vector.reduce.or.v2i8(<2 x i8>)
