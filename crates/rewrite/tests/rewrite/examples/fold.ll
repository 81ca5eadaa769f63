define <3 x i8> @all-poison-mask(<2 x i8> %a, <2 x i8> %b) {
  %r = shufflevector <2 x i8> %a, <2 x i8> %b, <3 x i32> <i32 poison, i32 poison, i32 poison>
  ret <3 x i8> %r
}
define <3 x i8> @all-poison-mask.after(<2 x i8> %a, <2 x i8> %b) {
  ret <3 x i8> poison
}

define i8 @poison-operand(i8 %a, i8 %b) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 poison, i8 %b)
  ret i8 %r
}
define i8 @poison-operand.after(i8 %a, i8 %b) {
  ret i8 poison
}

define i8 @poison-operand.select-arm.miss(i1 %c, i8 %a) {
  %r = select i1 %c, i8 poison, i8 %a
  ret i8 %r
}
define i8 @poison-operand.select-arm.wrong(i1 %c, i8 %a) {
  ret i8 poison
}

define i8 @poison-operand.undef.miss(i8 %a) {
  %r = and i8 %a, undef
  ret i8 %r
}
define i8 @poison-operand.undef.wrong(i8 %a) {
  ret i8 poison
}

define i8 @poison-operand.freeze.miss() {
  %r = freeze i8 poison
  ret i8 %r
}
define i8 @poison-operand.freeze.wrong() {
  ret i8 poison
}

define <4 x i8> @index-out-of-range(<4 x i8> %v, i8 %x) {
  %r = insertelement <4 x i8> %v, i8 %x, i64 4
  ret <4 x i8> %r
}
define <4 x i8> @index-out-of-range.after(<4 x i8> %v, i8 %x) {
  ret <4 x i8> poison
}

define i8 @index-out-of-range.undef(<4 x i8> %v) {
  %r = extractelement <4 x i8> %v, i64 undef
  ret i8 %r
}
define i8 @index-out-of-range.undef.after(<4 x i8> %v) {
  ret i8 poison
}

define i8 @index-out-of-range.unsigned.miss(<4 x i8> %v) {
  %r = extractelement <4 x i8> %v, i2 -1
  ret i8 %r
}
define i8 @index-out-of-range.unsigned.wrong(<4 x i8> %v) {
  ret i8 poison
}

define <4 x i8> @insert-of-poison(<4 x i8> %v, i8 %i) {
  %r = insertelement <4 x i8> %v, i8 poison, i8 %i
  ret <4 x i8> %r
}
define <4 x i8> @insert-of-poison.after(<4 x i8> %v, i8 %i) {
  ret <4 x i8> %v
}

define <4 x i8> @insert-of-poison.undef.miss(<4 x i8> %v) {
  %r = insertelement <4 x i8> %v, i8 undef, i64 1
  ret <4 x i8> %r
}
define <4 x i8> @insert-of-poison.undef.wrong(<4 x i8> %v) {
  ret <4 x i8> %v
}

define <4 x i8> @insert-into-poison() {
  %r = insertelement <4 x i8> poison, i8 7, i64 2
  ret <4 x i8> %r
}
define <4 x i8> @insert-into-poison.after() {
  ret <4 x i8> <i8 poison, i8 poison, i8 7, i8 poison>
}

define <4 x i8> @insert-into-poison.undef.miss() {
  %r = insertelement <4 x i8> undef, i8 7, i64 2
  ret <4 x i8> %r
}
define <4 x i8> @insert-into-poison.undef.wrong() {
  ret <4 x i8> <i8 poison, i8 poison, i8 7, i8 poison>
}

define <4 x i8> @poison-picks(<3 x i8> %a) {
  %r = shufflevector <3 x i8> %a, <3 x i8> <i8 poison, i8 undef, i8 1>, <4 x i32> <i32 0, i32 3, i32 4, i32 5>
  ret <4 x i8> %r
}
define <4 x i8> @poison-picks.after(<3 x i8> %a) {
  %r = shufflevector <3 x i8> %a, <3 x i8> <i8 poison, i8 undef, i8 1>, <4 x i32> <i32 0, i32 poison, i32 4, i32 5>
  ret <4 x i8> %r
}

define <3 x i8> @poison-picks.lone-insert(i8 %x) {
  %t = insertelement <2 x i8> poison, i8 %x, i64 1
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <3 x i32> <i32 0, i32 1, i32 1>
  ret <3 x i8> %r
}
define <3 x i8> @poison-picks.lone-insert.after(i8 %x) {
  %t = insertelement <2 x i8> poison, i8 %x, i64 1
  %r = shufflevector <2 x i8> %t, <2 x i8> poison, <3 x i32> <i32 poison, i32 1, i32 1>
  ret <3 x i8> %r
}

define <2 x i8> @poison-picks.undef.miss(<2 x i8> %a) {
  %r = shufflevector <2 x i8> %a, <2 x i8> undef, <2 x i32> <i32 0, i32 2>
  ret <2 x i8> %r
}
define <2 x i8> @poison-picks.undef.wrong(<2 x i8> %a) {
  %r = shufflevector <2 x i8> %a, <2 x i8> undef, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %r
}

define <4 x i8> @constant-shuffle(<3 x i8> %a) {
  %r = shufflevector <3 x i8> %a, <3 x i8> <i8 1, i8 undef, i8 3>, <4 x i32> <i32 5, i32 4, i32 poison, i32 3>
  ret <4 x i8> %r
}
define <4 x i8> @constant-shuffle.after(<3 x i8> %a) {
  ret <4 x i8> <i8 3, i8 undef, i8 poison, i8 1>
}

define <3 x i8> @constant-insert() {
  %r = insertelement <3 x i8> <i8 undef, i8 2, i8 poison>, i8 7, i64 1
  ret <3 x i8> %r
}
define <3 x i8> @constant-insert.after() {
  ret <3 x i8> <i8 undef, i8 7, i8 poison>
}

define i8 @constant-extract() {
  %r = extractelement <3 x i8> <i8 1, i8 2, i8 3>, i64 2
  ret i8 %r
}
define i8 @constant-extract.after() {
  ret i8 3
}

define i16 @constant-bitcast() {
  %r = bitcast <4 x i4> <i4 1, i4 2, i4 3, i4 5> to i16
  ret i16 %r
}
define i16 @constant-bitcast.after() {
  ret i16 21281
}

define <4 x i6> @constant-bitcast.overlap() {
  %r = bitcast <6 x i4> <i4 1, i4 2, i4 poison, i4 undef, i4 undef, i4 undef> to <4 x i6>
  ret <4 x i6> %r
}
define <4 x i6> @constant-bitcast.overlap.after() {
  ret <4 x i6> <i6 33, i6 poison, i6 undef, i6 undef>
}

define <3 x i8> @constant-freeze() {
  %r = freeze <3 x i8> <i8 1, i8 undef, i8 poison>
  ret <3 x i8> %r
}
define <3 x i8> @constant-freeze.after() {
  ret <3 x i8> <i8 1, i8 0, i8 0>
}

define <4 x i8> @constant-select() {
  %r = select <4 x i1> <i1 true, i1 false, i1 poison, i1 true>, <4 x i8> <i8 undef, i8 poison, i8 3, i8 4>, <4 x i8> splat (i8 5)
  ret <4 x i8> %r
}
define <4 x i8> @constant-select.after() {
  ret <4 x i8> <i8 undef, i8 5, i8 poison, i8 4>
}

define <4 x i8> @constant-arithmetic() {
  %r = add nsw <4 x i8> <i8 1, i8 127, i8 undef, i8 poison>, splat (i8 1)
  ret <4 x i8> %r
}
define <4 x i8> @constant-arithmetic.after() {
  ret <4 x i8> <i8 2, i8 poison, i8 1, i8 poison>
}

define i7 @constant-arithmetic.funnel() {
  %r = call i7 @llvm.fshl.i7(i7 1, i7 0, i7 9)
  ret i7 %r
}
define i7 @constant-arithmetic.funnel.after() {
  ret i7 4
}

define <2 x i8> @constant-arithmetic.zero-divisor.miss() {
  %r = udiv <2 x i8> <i8 1, i8 2>, <i8 1, i8 0>
  ret <2 x i8> %r
}

define i8 @constant-arithmetic.overflow.miss() {
  %r = sdiv i8 -128, -1
  ret i8 %r
}

define i8 @constant-reduction() {
  %r = call i8 @llvm.vector.reduce.smin.v3i8(<3 x i8> <i8 1, i8 -2, i8 3>)
  ret i8 %r
}
define i8 @constant-reduction.after() {
  ret i8 -2
}

define <3 x i8> @identity-shuffle(<3 x i8> %a, <3 x i8> %b) {
  %r = shufflevector <3 x i8> %a, <3 x i8> %b, <3 x i32> <i32 3, i32 poison, i32 5>
  ret <3 x i8> %r
}
define <3 x i8> @identity-shuffle.after(<3 x i8> %a, <3 x i8> %b) {
  ret <3 x i8> %b
}

define <2 x i8> @identity-shuffle.blend.miss(<2 x i8> %a, <2 x i8> %b) {
  %r = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}
define <2 x i8> @identity-shuffle.blend.wrong(<2 x i8> %a, <2 x i8> %b) {
  ret <2 x i8> %a
}

define <2 x i8> @unused-operand(<2 x i8> %a, <2 x i8> %b) {
  %r = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 3, i32 2>
  ret <2 x i8> %r
}
define <2 x i8> @unused-operand.after(<2 x i8> %a, <2 x i8> %b) {
  %r = shufflevector <2 x i8> poison, <2 x i8> %b, <2 x i32> <i32 3, i32 2>
  ret <2 x i8> %r
}

define <4 x i8> @reinserted-lane(<4 x i8> %v) {
  %x = extractelement <4 x i8> %v, i64 1
  %r = insertelement <4 x i8> %v, i8 %x, i64 1
  ret <4 x i8> %r
}
define <4 x i8> @reinserted-lane.after(<4 x i8> %v) {
  ret <4 x i8> %v
}

define <4 x i8> @reinserted-lane.other-lane.miss(<4 x i8> %v) {
  %x = extractelement <4 x i8> %v, i64 1
  %r = insertelement <4 x i8> %v, i8 %x, i64 2
  ret <4 x i8> %r
}
define <4 x i8> @reinserted-lane.other-lane.wrong(<4 x i8> %v) {
  ret <4 x i8> %v
}

define <2 x i8> @identity-bitcast(<2 x i8> %a) {
  %r = bitcast <2 x i8> %a to <2 x i8>
  ret <2 x i8> %r
}
define <2 x i8> @identity-bitcast.after(<2 x i8> %a) {
  ret <2 x i8> %a
}

define <2 x i8> @identity-bitcast.and-back(<2 x i8> %a) {
  %w = bitcast <2 x i8> %a to i16
  %r = bitcast i16 %w to <2 x i8>
  ret <2 x i8> %r
}
define <2 x i8> @identity-bitcast.and-back.after(<2 x i8> %a) {
  ret <2 x i8> %a
}

define <2 x i8> @needless-freeze(<2 x i8> noundef %a) {
  %r = freeze <2 x i8> %a
  ret <2 x i8> %r
}
define <2 x i8> @needless-freeze.after(<2 x i8> noundef %a) {
  ret <2 x i8> %a
}

define i16 @needless-freeze.bitcast(<2 x i8> noundef %a) {
  %w = bitcast <2 x i8> %a to i16
  %r = freeze i16 %w
  ret i16 %r
}
define i16 @needless-freeze.bitcast.after(<2 x i8> noundef %a) {
  %w = bitcast <2 x i8> %a to i16
  ret i16 %w
}

define <2 x i8> @needless-freeze.argument.miss(<2 x i8> %a) {
  %r = freeze <2 x i8> %a
  ret <2 x i8> %r
}
define <2 x i8> @needless-freeze.argument.wrong(<2 x i8> %a) {
  ret <2 x i8> %a
}

define <2 x i8> @needless-freeze.poison-pick.miss(<2 x i8> noundef %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> %a, <2 x i32> <i32 0, i32 poison>
  %r = freeze <2 x i8> %s
  ret <2 x i8> %r
}
define <2 x i8> @needless-freeze.poison-pick.wrong(<2 x i8> noundef %a) {
  %r = shufflevector <2 x i8> %a, <2 x i8> %a, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %r
}

define <2 x i8> @decided-select(<2 x i8> %a, <2 x i8> %b) {
  %r = select <2 x i1> <i1 false, i1 poison>, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}
define <2 x i8> @decided-select.after(<2 x i8> %a, <2 x i8> %b) {
  ret <2 x i8> %b
}

define i8 @decided-select.poison-arm(i1 %c, i8 %a) {
  %r = select i1 %c, i8 %a, i8 poison
  ret i8 %r
}
define i8 @decided-select.poison-arm.after(i1 %c, i8 %a) {
  ret i8 %a
}

define i8 @decided-select.undef-arm.miss(i1 %c, i8 %a) {
  %r = select i1 %c, i8 %a, i8 undef
  ret i8 %r
}
define i8 @decided-select.undef-arm.wrong(i1 %c, i8 %a) {
  ret i8 %a
}

define <2 x i8> @neutral-operand(<2 x i8> %a) {
  %r = and <2 x i8> %a, <i8 -1, i8 undef>
  ret <2 x i8> %r
}
define <2 x i8> @neutral-operand.after(<2 x i8> %a) {
  ret <2 x i8> %a
}

define i8 @neutral-operand.left.miss(i8 %a) {
  %r = sub i8 0, %a
  ret i8 %r
}
define i8 @neutral-operand.left.wrong(i8 %a) {
  ret i8 %a
}

declare i7 @llvm.fshl.i7(i7, i7, i7)
declare i8 @llvm.fshl.i8(i8, i8, i8)
declare i8 @llvm.vector.reduce.smin.v3i8(<3 x i8>)
