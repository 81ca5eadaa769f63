define <3 x i8> @repeated-operand(<2 x i8> %a) {
  %r = shufflevector <2 x i8> %a, <2 x i8> %a, <3 x i32> <i32 3, i32 0, i32 poison>
  ret <3 x i8> %r
}
define <3 x i8> @repeated-operand.after(<2 x i8> %a) {
  %r = shufflevector <2 x i8> %a, <2 x i8> poison, <3 x i32> <i32 1, i32 0, i32 poison>
  ret <3 x i8> %r
}

define <3 x i8> @only-second-operand(<2 x i8> %a, <2 x i8> %b) {
  %r = shufflevector <2 x i8> %a, <2 x i8> %b, <3 x i32> <i32 3, i32 poison, i32 2>
  ret <3 x i8> %r
}
define <3 x i8> @only-second-operand.after(<2 x i8> %a, <2 x i8> %b) {
  %r = shufflevector <2 x i8> %b, <2 x i8> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  ret <3 x i8> %r
}

define <2 x i8> @only-second-operand.both.miss(<2 x i8> %a, <2 x i8> %b) {
  %r = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 3, i32 1>
  ret <2 x i8> %r
}
define <2 x i8> @only-second-operand.both.wrong(<2 x i8> %a, <2 x i8> %b) {
  %r = shufflevector <2 x i8> %b, <2 x i8> poison, <2 x i32> <i32 1, i32 3>
  ret <2 x i8> %r
}

define <4 x i8> @order-inserts(<4 x i8> %v, i8 %x, i8 %y) {
  %t = insertelement <4 x i8> %v, i8 %x, i64 3
  %r = insertelement <4 x i8> %t, i8 %y, i64 1
  ret <4 x i8> %r
}
define <4 x i8> @order-inserts.after(<4 x i8> %v, i8 %x, i8 %y) {
  %t = insertelement <4 x i8> %v, i8 %y, i64 1
  %r = insertelement <4 x i8> %t, i8 %x, i64 3
  ret <4 x i8> %r
}

define <4 x i8> @order-inserts.same-lane.miss(<4 x i8> %v, i8 %x, i8 %y) {
  %t = insertelement <4 x i8> %v, i8 %x, i64 1
  %r = insertelement <4 x i8> %t, i8 %y, i64 1
  ret <4 x i8> %r
}
define <4 x i8> @order-inserts.same-lane.wrong(<4 x i8> %v, i8 %x, i8 %y) {
  %t = insertelement <4 x i8> %v, i8 %y, i64 1
  %r = insertelement <4 x i8> %t, i8 %x, i64 1
  ret <4 x i8> %r
}

define <2 x i8> @select-of-not(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b) {
  %n = xor <2 x i1> %c, <i1 true, i1 poison>
  %r = select <2 x i1> %n, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}
define <2 x i8> @select-of-not.after(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b) {
  %r = select <2 x i1> %c, <2 x i8> %b, <2 x i8> %a
  ret <2 x i8> %r
}

define <2 x i8> @select-of-not.one-lane.miss(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b) {
  %n = xor <2 x i1> %c, <i1 true, i1 false>
  %r = select <2 x i1> %n, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}
define <2 x i8> @select-of-not.one-lane.wrong(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b) {
  %r = select <2 x i1> %c, <2 x i8> %b, <2 x i8> %a
  ret <2 x i8> %r
}

define <4 x i8> @swap-shuffle(<3 x i8> %a, <3 x i8> %b) {
  %r = shufflevector <3 x i8> %a, <3 x i8> %b, <4 x i32> <i32 0, i32 5, i32 poison, i32 3>
  ret <4 x i8> %r
}
define <4 x i8> @swap-shuffle.after(<3 x i8> %a, <3 x i8> %b) {
  %r = shufflevector <3 x i8> %b, <3 x i8> %a, <4 x i32> <i32 3, i32 2, i32 poison, i32 0>
  ret <4 x i8> %r
}

define i8 @swap-binary(i8 %a, i8 %b) {
  %r = mul nsw i8 %a, %b
  ret i8 %r
}
define i8 @swap-binary.after(i8 %a, i8 %b) {
  %r = mul nsw i8 %b, %a
  ret i8 %r
}

define i8 @swap-binary.sub.miss(i8 %a, i8 %b) {
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @swap-binary.sub.wrong(i8 %a, i8 %b) {
  %r = sub i8 %b, %a
  ret i8 %r
}

define i1 @swap-compare(i8 %a, i8 %b) {
  %r = icmp samesign sle i8 %a, %b
  ret i1 %r
}
define i1 @swap-compare.after(i8 %a, i8 %b) {
  %r = icmp samesign sge i8 %b, %a
  ret i1 %r
}

define i8 @swap-select(i8 %x, i8 %y, i8 %a, i8 %b) {
  %c = icmp ult i8 %x, %y
  %r = select i1 %c, i8 %a, i8 %b
  ret i8 %r
}
define i8 @swap-select.after(i8 %x, i8 %y, i8 %a, i8 %b) {
  %c = icmp uge i8 %x, %y
  %r = select i1 %c, i8 %b, i8 %a
  ret i8 %r
}
