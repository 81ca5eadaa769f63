; run: opt -passes=loop-vectorize -mtriple=x86_64-linux-gnu -force-vector-width=4 -force-vector-interleave=1
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A conditional `fast` sum that adds nothing still puts its start through an addition, which changes a NaN
; needs: NaN bits
; input: 0x7f800001; 1.0; 99
; expect: 0x7f800001
; passes: llc -O0
define float @lv_conditional_sum_changes_nan(float %a, float %b, i32 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ %a, %entry ], [ %kept, %loop ]
  %added = fadd fast float %sum, %b
  %adds = icmp eq i32 %i, %c
  %kept = select i1 %adds, float %added, float %sum
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 8
  br i1 %done, label %exit, label %loop
exit:
  ret float %kept
}
