; A lane of the second operand, in half a register.
define <2 x i32> @f(<2 x i32> %a, <2 x i32> %b) {
  %v0 = shufflevector <2 x i32> %a, <2 x i32> %b, <2 x i32> <i32 3, i32 poison>
  ret <2 x i32> %v0
}
