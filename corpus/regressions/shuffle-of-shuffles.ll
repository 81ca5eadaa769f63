; Merging the shuffles swaps the order in which the operands are first read.
define <2 x i8> @f(<3 x i8> %a, <3 x i8> %b) {
  %v0 = shufflevector <3 x i8> %a, <3 x i8> %b, <2 x i32> <i32 3, i32 1>
  %v1 = shufflevector <2 x i8> %v0, <2 x i8> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x i8> %v1
}
