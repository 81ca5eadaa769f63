define <4 x i8> @select-to-blend(<4 x i8> %a, <4 x i8> %b) {
  %r = select <4 x i1> <i1 true, i1 false, i1 undef, i1 poison>, <4 x i8> %a, <4 x i8> %b
  ret <4 x i8> %r
}
define <4 x i8> @select-to-blend.after(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 0, i32 5, i32 2, i32 poison>
  ret <4 x i8> %r
}

define <2 x i8> @select-to-blend.variable.miss(<2 x i8> %a, <2 x i8> %b, <2 x i1> %c) {
  %r = select <2 x i1> %c, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}

define <3 x i8> @sink-shuffle(<2 x i8> %a, <2 x i8> %b) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <3 x i32> <i32 1, i32 0, i32 poison>
  %t = shufflevector <2 x i8> %b, <2 x i8> poison, <3 x i32> <i32 1, i32 0, i32 poison>
  %r = add nsw <3 x i8> %s, %t
  ret <3 x i8> %r
}
define <3 x i8> @sink-shuffle.after(<2 x i8> %a, <2 x i8> %b) {
  %t = add nsw <2 x i8> %a, %b
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <3 x i32> <i32 1, i32 0, i32 poison>
  ret <3 x i8> %r
}

define <3 x i1> @sink-shuffle.constant(<4 x i8> %a) {
  %s = shufflevector <4 x i8> %a, <4 x i8> poison, <3 x i32> <i32 2, i32 0, i32 2>
  %r = icmp ult <3 x i8> %s, <i8 7, i8 9, i8 7>
  ret <3 x i1> %r
}
define <3 x i1> @sink-shuffle.constant.after(<4 x i8> %a) {
  %t = icmp ult <4 x i8> %a, <i8 9, i8 poison, i8 7, i8 poison>
  %r = shufflevector <4 x i1> %t, <4 x i1> poison, <3 x i32> <i32 2, i32 0, i32 2>
  ret <3 x i1> %r
}

define <2 x i8> @sink-shuffle.copies-differ.miss(<2 x i8> %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 0, i32 0>
  %r = add <2 x i8> %s, <i8 1, i8 2>
  ret <2 x i8> %r
}
define <2 x i8> @sink-shuffle.copies-differ.wrong(<2 x i8> %a) {
  %t = add <2 x i8> %a, <i8 1, i8 poison>
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <2 x i32> <i32 0, i32 0>
  ret <2 x i8> %r
}

define <2 x i8> @sink-shuffle.other-mask.miss(<2 x i8> %a, <2 x i8> %b) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %t = shufflevector <2 x i8> %b, <2 x i8> poison, <2 x i32> <i32 1, i32 1>
  %r = add <2 x i8> %s, %t
  ret <2 x i8> %r
}

define <2 x i8> @sink-shuffle.division.miss(<2 x i8> %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 0, i32 0>
  %r = udiv <2 x i8> splat (i8 9), %s
  ret <2 x i8> %r
}
define <2 x i8> @sink-shuffle.division.wrong(<2 x i8> %a) {
  %t = udiv <2 x i8> splat (i8 9), %a
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <2 x i32> <i32 0, i32 0>
  ret <2 x i8> %r
}

define <2 x i8> @sink-shuffle.freeze.miss(<2 x i8> %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>
  %r = freeze <2 x i8> %s
  ret <2 x i8> %r
}
define <2 x i8> @sink-shuffle.freeze.wrong(<2 x i8> %a) {
  %t = freeze <2 x i8> %a
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %r
}

define <2 x i8> @sink-shuffle.hidden-poison.miss(<2 x i8> %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 poison>
  %r = select <2 x i1> <i1 true, i1 false>, <2 x i8> %s, <2 x i8> splat (i8 5)
  ret <2 x i8> %r
}
define <2 x i8> @sink-shuffle.hidden-poison.wrong(<2 x i8> %a) {
  %t = select <2 x i1> <i1 poison, i1 true>, <2 x i8> %a, <2 x i8> splat (i8 5)
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <2 x i32> <i32 1, i32 poison>
  ret <2 x i8> %r
}

define <3 x i8> @hoist-shuffle(<2 x i8> %a) {
  %t = shl nuw <2 x i8> %a, <i8 1, i8 2>
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  ret <3 x i8> %r
}
define <3 x i8> @hoist-shuffle.after(<2 x i8> %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %r = shl nuw <3 x i8> %s, <i8 2, i8 poison, i8 1>
  ret <3 x i8> %r
}

define <2 x i8> @hoist-shuffle.division(<2 x i8> %a) {
  %t = udiv <2 x i8> %a, <i8 3, i8 5>
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <2 x i32> <i32 1, i32 1>
  ret <2 x i8> %r
}
define <2 x i8> @hoist-shuffle.division.after(<2 x i8> %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 1>
  %r = udiv <2 x i8> %s, splat (i8 5)
  ret <2 x i8> %r
}

define <2 x i8> @hoist-shuffle.poison-divisor.miss(<2 x i8> %a) {
  %t = udiv <2 x i8> %a, <i8 3, i8 5>
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <2 x i32> <i32 1, i32 poison>
  ret <2 x i8> %r
}
define <2 x i8> @hoist-shuffle.poison-divisor.wrong(<2 x i8> %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 poison>
  %r = udiv <2 x i8> %s, <i8 5, i8 poison>
  ret <2 x i8> %r
}

define <2 x i8> @hoist-shuffle.freeze.miss(<2 x i8> %a) {
  %t = freeze <2 x i8> %a
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <2 x i32> <i32 0, i32 0>
  ret <2 x i8> %r
}
define <2 x i8> @hoist-shuffle.freeze.wrong(<2 x i8> %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 0, i32 0>
  %r = freeze <2 x i8> %s
  ret <2 x i8> %r
}

define <2 x i8> @hoist-shuffle.two-new-shuffles.miss(<2 x i8> %a, <2 x i8> %b) {
  %t = add <2 x i8> %a, %b
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}

define <2 x float> @hoist-shuffle.float.miss(<2 x float> %a) {
  %t = fadd <2 x float> %a, zeroinitializer
  %r = shufflevector <2 x float> %t, <2 x float> poison, <2 x i32> <i32 0, i32 0>
  ret <2 x float> %r
}

define <2 x i8> @sink-shuffle.constant-first(<2 x i8> %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %r = sub <2 x i8> <i8 7, i8 9>, %s
  ret <2 x i8> %r
}
define <2 x i8> @sink-shuffle.constant-first.after(<2 x i8> %a) {
  %t = sub <2 x i8> <i8 9, i8 7>, %a
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}
