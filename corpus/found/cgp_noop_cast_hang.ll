; run: llc -O2 -mtriple=x86_64-linux-gnu
; bad: 19 22
; good: 13 14 15 16
; kind: hang
; why: CodeGenPrepare never settles on a stored `phi` of a `bitcast` to the same type
; upstream: https://github.com/llvm/llvm-project/issues/176688
define void @cgp_noop_cast_hang(ptr %p, <2 x i64> %a, i32 %c) {
entry:
  %v0 = extractelement <2 x i64> %a, i32 0
  switch i32 %c, label %join [
    i32 2, label %zero
    i32 3, label %cast
  ]
zero:
  br label %join
cast:
  %v1 = bitcast i64 %v0 to i64
  br label %join
join:
  %v2 = phi i64 [ 0, %zero ], [ %v1, %cast ], [ %v0, %entry ]
  store i64 %v2, ptr %p
  ret void
}
