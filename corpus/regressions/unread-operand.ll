; The operand that is read must survive a swap.
define <2 x i8> @f(<1 x i8> %a) {
  %v0 = shufflevector <1 x i8> %a, <1 x i8> poison, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %v0
}
