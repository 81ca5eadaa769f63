; Seven additions, which the loop vectorizer turns into a product if it may reorder them.
define float @float_steps(float %start, float %step) {
top:
  br label %body
body:
  %i = phi i32 [ 0, %top ], [ %next, %body ]
  %sum = phi float [ %start, %top ], [ %more, %body ]
  %more = fadd float %sum, %step
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 7
  br i1 %done, label %end, label %body
end:
  ret float %more
}
