; An insert into a poison vector keeps its one defined lane.
define <2 x i8> @f(i8 %a) {
  %v0 = insertelement <2 x i8> poison, i8 %a, i32 0
  %v1 = shufflevector <2 x i8> %v0, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %v1
}
