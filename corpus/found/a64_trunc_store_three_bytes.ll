; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 19 22
; good: 13 14 15 16
; kind: wrong-value
; why: A `<3 x i64>` truncated and stored takes lane 1 from a stack slot that nothing wrote
; upstream: https://github.com/llvm/llvm-project/pull/202039
; input: <1, 2, 3>; i8 <0, 0, 0, 0>
; expect: %b = <1, 2, 3>
; passes: llc-16 -O2 -mtriple=aarch64-linux-gnu
define void @a64_trunc_store_three_bytes(<3 x i64> %a, ptr %b) {
  %v0 = trunc <3 x i64> %a to <3 x i8>
  store <3 x i8> %v0, ptr %b, align 4
  ret void
}
