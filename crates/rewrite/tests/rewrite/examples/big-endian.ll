target datalayout = "E"

define i16 @constant-bitcast() {
  %r = bitcast <4 x i4> <i4 1, i4 2, i4 3, i4 5> to i16
  ret i16 %r
}
define i16 @constant-bitcast.after() {
  ret i16 4661
}

define i24 @whole-bytes-to-shuffle(i24 %a, i24 %b) {
  %r = call i24 @llvm.fshl.i24(i24 %a, i24 %b, i24 8)
  ret i24 %r
}
define i24 @whole-bytes-to-shuffle.after(i24 %a, i24 %b) {
  %h = bitcast i24 %a to <3 x i8>
  %l = bitcast i24 %b to <3 x i8>
  %s = shufflevector <3 x i8> %h, <3 x i8> %l, <3 x i32> <i32 1, i32 2, i32 3>
  %r = bitcast <3 x i8> %s to i24
  ret i24 %r
}

define <4 x i8> @shuffle-to-rotate(<4 x i8> noundef %a) {
  %r = shufflevector <4 x i8> %a, <4 x i8> poison, <4 x i32> <i32 3, i32 0, i32 1, i32 2>
  ret <4 x i8> %r
}
define <4 x i8> @shuffle-to-rotate.after(<4 x i8> noundef %a) {
  %w = bitcast <4 x i8> %a to <1 x i32>
  %t = call <1 x i32> @llvm.fshr.v1i32(<1 x i32> %w, <1 x i32> %w, <1 x i32> splat (i32 8))
  %r = bitcast <1 x i32> %t to <4 x i8>
  ret <4 x i8> %r
}

declare <1 x i32> @llvm.fshr.v1i32(<1 x i32>, <1 x i32>, <1 x i32>)
declare i24 @llvm.fshl.i24(i24, i24, i24)
