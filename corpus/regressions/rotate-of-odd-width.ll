; A left rotate is no right rotate by the negated amount when the width is not a power of two.
define i3 @f(i3 %a, i3 %b) {
  %v0 = call i3 @llvm.fshl.i3(i3 %a, i3 %a, i3 %b)
  ret i3 %v0
}

declare i3 @llvm.fshl.i3(i3, i3, i3)
