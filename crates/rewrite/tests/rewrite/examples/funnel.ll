define i7 @zero-amount(i7 %a, i7 %b) {
  %r = call i7 @llvm.fshr.i7(i7 %a, i7 %b, i7 14)
  ret i7 %r
}
define i7 @zero-amount.after(i7 %a, i7 %b) {
  ret i7 %b
}

define i1 @zero-amount.one-bit(i1 %a, i1 %b, i1 %k) {
  %r = call i1 @llvm.fshl.i1(i1 %a, i1 %b, i1 %k)
  ret i1 %r
}
define i1 @zero-amount.one-bit.after(i1 %a, i1 %b, i1 %k) {
  ret i1 %a
}

define <2 x i8> @zero-amount.one-lane.miss(<2 x i8> %a, <2 x i8> %b) {
  %r = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i8> <i8 8, i8 1>)
  ret <2 x i8> %r
}
define <2 x i8> @zero-amount.one-lane.wrong(<2 x i8> %a, <2 x i8> %b) {
  ret <2 x i8> %a
}

define <2 x i7> @reduce-amount(<2 x i7> %a, <2 x i7> %b) {
  %r = call <2 x i7> @llvm.fshl.v2i7(<2 x i7> %a, <2 x i7> %b, <2 x i7> <i7 9, i7 poison>)
  ret <2 x i7> %r
}
define <2 x i7> @reduce-amount.after(<2 x i7> %a, <2 x i7> %b) {
  %r = call <2 x i7> @llvm.fshl.v2i7(<2 x i7> %a, <2 x i7> %b, <2 x i7> <i7 2, i7 poison>)
  ret <2 x i7> %r
}

define i8 @reduced-twice(i8 %a, i8 %b, i8 %k) {
  %m = and i8 %k, 7
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %m)
  ret i8 %r
}
define i8 @reduced-twice.after(i8 %a, i8 %b, i8 %k) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %k)
  ret i8 %r
}

define i7 @reduced-twice.masking-at-seven-bits.miss(i7 %a, i7 %b, i7 %k) {
  %m = and i7 %k, 6
  %r = call i7 @llvm.fshl.i7(i7 %a, i7 %b, i7 %m)
  ret i7 %r
}
define i7 @reduced-twice.masking-at-seven-bits.wrong(i7 %a, i7 %b, i7 %k) {
  %r = call i7 @llvm.fshl.i7(i7 %a, i7 %b, i7 %k)
  ret i7 %r
}

define i8 @equal-halves(i8 %a, i8 %k) {
  %h = add i8 %a, 1
  %l = add i8 %a, 1
  %r = call i8 @llvm.fshl.i8(i8 %h, i8 %l, i8 %k)
  ret i8 %r
}
define i8 @equal-halves.after(i8 %a, i8 %k) {
  %h = add i8 %a, 1
  %r = call i8 @llvm.fshl.i8(i8 %h, i8 %h, i8 %k)
  ret i8 %r
}

define i8 @equal-halves.undef(i8 %a, i8 %k) {
  %r = call i8 @llvm.fshr.i8(i8 undef, i8 %a, i8 %k)
  ret i8 %r
}
define i8 @equal-halves.undef.after(i8 %a, i8 %k) {
  %r = call i8 @llvm.fshr.i8(i8 %a, i8 %a, i8 %k)
  ret i8 %r
}

define i8 @equal-halves.two-freezes.miss(i8 %a, i8 %k) {
  %h = freeze i8 %a
  %l = freeze i8 %a
  %r = call i8 @llvm.fshl.i8(i8 %h, i8 %l, i8 %k)
  ret i8 %r
}

define i8 @equal-halves.two-arguments.miss(i8 %a, i8 %b, i8 %k) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %k)
  ret i8 %r
}
define i8 @equal-halves.two-arguments.wrong(i8 %a, i8 %b, i8 %k) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %a, i8 %k)
  ret i8 %r
}

define i7 @rotate-of-rotate(i7 %a) {
  %t = call i7 @llvm.fshl.i7(i7 %a, i7 %a, i7 5)
  %r = call i7 @llvm.fshr.i7(i7 %t, i7 %t, i7 2)
  ret i7 %r
}
define i7 @rotate-of-rotate.after(i7 %a) {
  %r = call i7 @llvm.fshr.i7(i7 %a, i7 %a, i7 4)
  ret i7 %r
}

define i8 @rotate-of-rotate.variable(i8 %a, i8 %j, i8 %k) {
  %t = call i8 @llvm.fshl.i8(i8 %a, i8 %a, i8 %j)
  %r = call i8 @llvm.fshl.i8(i8 %t, i8 %t, i8 %k)
  ret i8 %r
}
define i8 @rotate-of-rotate.variable.after(i8 %a, i8 %j, i8 %k) {
  %s = add i8 %k, %j
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %a, i8 %s)
  ret i8 %r
}

define i7 @rotate-of-rotate.sum-wraps.miss(i7 %a, i7 %j, i7 %k) {
  %t = call i7 @llvm.fshl.i7(i7 %a, i7 %a, i7 %j)
  %r = call i7 @llvm.fshl.i7(i7 %t, i7 %t, i7 %k)
  ret i7 %r
}
define i7 @rotate-of-rotate.sum-wraps.wrong(i7 %a, i7 %j, i7 %k) {
  %s = add i7 %k, %j
  %r = call i7 @llvm.fshl.i7(i7 %a, i7 %a, i7 %s)
  ret i7 %r
}

define <2 x i8> @complement-amount(<2 x i8> %a, <2 x i8> %b) {
  %r = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i8> <i8 3, i8 9>)
  ret <2 x i8> %r
}
define <2 x i8> @complement-amount.after(<2 x i8> %a, <2 x i8> %b) {
  %r = call <2 x i8> @llvm.fshr.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i8> <i8 5, i8 7>)
  ret <2 x i8> %r
}

define <2 x i8> @complement-amount.zero-lane.miss(<2 x i8> %a, <2 x i8> %b) {
  %r = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i8> <i8 3, i8 0>)
  ret <2 x i8> %r
}
define <2 x i8> @complement-amount.zero-lane.wrong(<2 x i8> %a, <2 x i8> %b) {
  %r = call <2 x i8> @llvm.fshr.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i8> <i8 5, i8 8>)
  ret <2 x i8> %r
}

define i8 @negate-rotate(i8 %a, i8 %k) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %a, i8 %k)
  ret i8 %r
}
define i8 @negate-rotate.after(i8 %a, i8 %k) {
  %n = sub i8 0, %k
  %r = call i8 @llvm.fshr.i8(i8 %a, i8 %a, i8 %n)
  ret i8 %r
}

define i8 @negate-rotate.funnel-shift.miss(i8 %a, i8 %b, i8 %k) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %k)
  ret i8 %r
}
define i8 @negate-rotate.funnel-shift.wrong(i8 %a, i8 %b, i8 %k) {
  %n = sub i8 0, %k
  %r = call i8 @llvm.fshr.i8(i8 %a, i8 %b, i8 %n)
  ret i8 %r
}

define i7 @negate-rotate.seven-bits.miss(i7 %a, i7 %k) {
  %r = call i7 @llvm.fshl.i7(i7 %a, i7 %a, i7 %k)
  ret i7 %r
}
define i7 @negate-rotate.seven-bits.wrong(i7 %a, i7 %k) {
  %n = sub i7 0, %k
  %r = call i7 @llvm.fshr.i7(i7 %a, i7 %a, i7 %n)
  ret i7 %r
}

define i8 @invert-amount(i8 %a, i8 %b, i8 %k) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %k)
  ret i8 %r
}
define i8 @invert-amount.after(i8 %a, i8 %b, i8 %k) {
  %f = freeze i8 %a
  %h = lshr i8 %f, 1
  %l = call i8 @llvm.fshr.i8(i8 %f, i8 %b, i8 1)
  %n = xor i8 %k, -1
  %r = call i8 @llvm.fshr.i8(i8 %h, i8 %l, i8 %n)
  ret i8 %r
}

define i7 @invert-amount.seven-bits.miss(i7 %a, i7 %b, i7 %k) {
  %r = call i7 @llvm.fshl.i7(i7 %a, i7 %b, i7 %k)
  ret i7 %r
}
define i7 @invert-amount.seven-bits.wrong(i7 %a, i7 %b, i7 %k) {
  %f = freeze i7 %a
  %h = lshr i7 %f, 1
  %l = call i7 @llvm.fshr.i7(i7 %f, i7 %b, i7 1)
  %n = xor i7 %k, -1
  %r = call i7 @llvm.fshr.i7(i7 %h, i7 %l, i7 %n)
  ret i7 %r
}

define <2 x i16> @whole-bytes-to-shuffle(<2 x i16> %a, <2 x i16> %b) {
  %r = call <2 x i16> @llvm.fshl.v2i16(<2 x i16> %a, <2 x i16> %b, <2 x i16> <i16 8, i16 0>)
  ret <2 x i16> %r
}
define <2 x i16> @whole-bytes-to-shuffle.after(<2 x i16> %a, <2 x i16> %b) {
  %h = bitcast <2 x i16> %a to <4 x i8>
  %l = bitcast <2 x i16> %b to <4 x i8>
  %s = shufflevector <4 x i8> %h, <4 x i8> %l, <4 x i32> <i32 5, i32 0, i32 2, i32 3>
  %r = bitcast <4 x i8> %s to <2 x i16>
  ret <2 x i16> %r
}

define i24 @whole-bytes-to-shuffle.rotate(i24 %a) {
  %r = call i24 @llvm.fshr.i24(i24 %a, i24 %a, i24 8)
  ret i24 %r
}
define i24 @whole-bytes-to-shuffle.rotate.after(i24 %a) {
  %h = bitcast i24 %a to <3 x i8>
  %s = shufflevector <3 x i8> %h, <3 x i8> poison, <3 x i32> <i32 1, i32 2, i32 0>
  %r = bitcast <3 x i8> %s to i24
  ret i24 %r
}

define i12 @whole-bytes-to-shuffle.odd-width.miss(i12 %a, i12 %b) {
  %r = call i12 @llvm.fshl.i12(i12 %a, i12 %b, i12 8)
  ret i12 %r
}

define <4 x i8> @shuffle-to-rotate(<4 x i8> %a) {
  %r = shufflevector <4 x i8> %a, <4 x i8> poison, <4 x i32> <i32 3, i32 0, i32 poison, i32 2>
  ret <4 x i8> %r
}
define <4 x i8> @shuffle-to-rotate.after(<4 x i8> %a) {
  %f = freeze <4 x i8> %a
  %w = bitcast <4 x i8> %f to <1 x i32>
  %t = call <1 x i32> @llvm.fshl.v1i32(<1 x i32> %w, <1 x i32> %w, <1 x i32> splat (i32 8))
  %r = bitcast <1 x i32> %t to <4 x i8>
  ret <4 x i8> %r
}

define <4 x i64> @shuffle-to-rotate.too-wide.miss(<4 x i64> %a) {
  %r = shufflevector <4 x i64> %a, <4 x i64> poison, <4 x i32> <i32 3, i32 0, i32 1, i32 2>
  ret <4 x i64> %r
}

declare <1 x i32> @llvm.fshl.v1i32(<1 x i32>, <1 x i32>, <1 x i32>)
declare <2 x i16> @llvm.fshl.v2i16(<2 x i16>, <2 x i16>, <2 x i16>)
declare <2 x i7> @llvm.fshl.v2i7(<2 x i7>, <2 x i7>, <2 x i7>)
declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
declare <2 x i8> @llvm.fshr.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
declare i1 @llvm.fshl.i1(i1, i1, i1)
declare i12 @llvm.fshl.i12(i12, i12, i12)
declare i24 @llvm.fshr.i24(i24, i24, i24)
declare i7 @llvm.fshl.i7(i7, i7, i7)
declare i7 @llvm.fshr.i7(i7, i7, i7)
declare i8 @llvm.fshl.i8(i8, i8, i8)
declare i8 @llvm.fshr.i8(i8, i8, i8)
