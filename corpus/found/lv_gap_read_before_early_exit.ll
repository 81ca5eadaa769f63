; run: opt -passes=loop-vectorize -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 15 16 19 22
; good:
; kind: new-ub
; why: A load with a gap reads past its array, because the last iteration, which is kept scalar, leaves before its own load
; input: i32 <0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>; i32 <7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7>
; expect: %to = <7, 7>
; passes: llc -O0
define void @lv_gap_read_before_early_exit(ptr %to, ptr %from) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %next = add i32 %i, 1
  %twice = mul i32 %i, 2
  %source = getelementptr i32, ptr %from, i32 %twice
  %done = icmp eq i32 %i, 16
  br i1 %done, label %exit, label %body
body:
  %value = load i32, ptr %source, align 4
  %target = getelementptr i32, ptr %to, i32 %i
  store i32 %value, ptr %target, align 4
  br label %head
exit:
  ret void
}
