; The amount's mask has an undef lane, which the funnel shift must not keep.
define <2 x i16> @f(<2 x i16> %a, <2 x i16> %b) {
  %v0 = shl <2 x i16> %a, <i16 1, i16 1>
  %v1 = and <2 x i16> %b, <i16 15, i16 undef>
  %v2 = xor <2 x i16> %b, <i16 -1, i16 -1>
  %v3 = and <2 x i16> %v2, <i16 15, i16 15>
  %v4 = lshr <2 x i16> %a, %v1
  %v5 = shl <2 x i16> %v0, %v3
  %v6 = add <2 x i16> %v5, %v4
  ret <2 x i16> %v6
}
