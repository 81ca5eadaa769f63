define <4 x i8> @shuffle-of-shuffles(<4 x i8> %a, <4 x i8> %b) {
  %s = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 0, i32 4, i32 poison, i32 5>
  %t = shufflevector <4 x i8> %b, <4 x i8> %a, <4 x i32> <i32 3, i32 7, i32 0, i32 0>
  %r = shufflevector <4 x i8> %s, <4 x i8> %t, <4 x i32> <i32 1, i32 2, i32 5, i32 0>
  ret <4 x i8> %r
}
define <4 x i8> @shuffle-of-shuffles.after(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %b, <4 x i8> %a, <4 x i32> <i32 0, i32 poison, i32 7, i32 4>
  ret <4 x i8> %r
}

define <3 x i8> @shuffle-of-shuffles.one-side(<2 x i8> %a, <2 x i8> %b, <2 x i8> %c) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %t = shufflevector <2 x i8> %b, <2 x i8> %c, <2 x i32> <i32 0, i32 2>
  %r = shufflevector <2 x i8> %s, <2 x i8> %t, <3 x i32> <i32 0, i32 2, i32 3>
  ret <3 x i8> %r
}
define <3 x i8> @shuffle-of-shuffles.one-side.after(<2 x i8> %a, <2 x i8> %b, <2 x i8> %c) {
  %t = shufflevector <2 x i8> %b, <2 x i8> %c, <2 x i32> <i32 0, i32 2>
  %r = shufflevector <2 x i8> %a, <2 x i8> %t, <3 x i32> <i32 1, i32 2, i32 3>
  ret <3 x i8> %r
}

define <2 x i8> @shuffle-of-shuffles.undef-stays(<2 x i8> %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> undef, <2 x i32> <i32 0, i32 2>
  %r = shufflevector <2 x i8> %s, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}
define <2 x i8> @shuffle-of-shuffles.undef-stays.after(<2 x i8> %a) {
  %r = shufflevector <2 x i8> undef, <2 x i8> %a, <2 x i32> <i32 0, i32 2>
  ret <2 x i8> %r
}

define <3 x i8> @shuffle-of-shuffles.three-vectors.miss(<2 x i8> %a, <2 x i8> %b, <2 x i8> %c) {
  %s = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 0, i32 2>
  %r = shufflevector <2 x i8> %s, <2 x i8> %c, <3 x i32> <i32 0, i32 1, i32 2>
  ret <3 x i8> %r
}

define <2 x i8> @shuffle-of-shuffles.two-types.miss(<4 x i8> %a, <2 x i8> %b) {
  %s = shufflevector <4 x i8> %a, <4 x i8> poison, <2 x i32> <i32 3, i32 2>
  %r = shufflevector <2 x i8> %s, <2 x i8> %b, <2 x i32> <i32 0, i32 2>
  ret <2 x i8> %r
}

define <2 x i8> @shuffle-of-shuffles.freeze.miss(<2 x i8> %a) {
  %s = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 poison>
  %f = freeze <2 x i8> %s
  %r = shufflevector <2 x i8> %f, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}
define <2 x i8> @shuffle-of-shuffles.freeze.wrong(<2 x i8> %a) {
  %r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 poison, i32 1>
  ret <2 x i8> %r
}

define <2 x i16> @bitcast-of-bitcast(<4 x i8> %a) {
  %w = bitcast <4 x i8> %a to i32
  %r = bitcast i32 %w to <2 x i16>
  ret <2 x i16> %r
}
define <2 x i16> @bitcast-of-bitcast.after(<4 x i8> %a) {
  %r = bitcast <4 x i8> %a to <2 x i16>
  ret <2 x i16> %r
}

define <4 x i8> @shuffle-of-bitcasts.widen(<2 x i16> %a) {
  %n = bitcast <2 x i16> %a to <4 x i8>
  %r = shufflevector <4 x i8> %n, <4 x i8> zeroinitializer, <4 x i32> <i32 poison, i32 3, i32 4, i32 5>
  ret <4 x i8> %r
}
define <4 x i8> @shuffle-of-bitcasts.widen.after(<2 x i16> %a) {
  %s = shufflevector <2 x i16> %a, <2 x i16> zeroinitializer, <2 x i32> <i32 1, i32 2>
  %r = bitcast <2 x i16> %s to <4 x i8>
  ret <4 x i8> %r
}

define <2 x i16> @shuffle-of-bitcasts.merge(<4 x i8> %a) {
  %s = shufflevector <4 x i8> %a, <4 x i8> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  %w = bitcast <4 x i8> %s to <2 x i16>
  %r = shufflevector <2 x i16> %w, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i16> %r
}
define <2 x i16> @shuffle-of-bitcasts.merge.after(<4 x i8> %a) {
  %s = shufflevector <4 x i8> %a, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = bitcast <4 x i8> %s to <2 x i16>
  ret <2 x i16> %r
}

define <4 x i8> @shuffle-of-bitcasts.split-pair.miss(<2 x i16> %a) {
  %n = bitcast <2 x i16> %a to <4 x i8>
  %r = shufflevector <4 x i8> %n, <4 x i8> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  ret <4 x i8> %r
}

define <4 x i8> @shuffle-of-bitcasts.other-constant.miss(<2 x i16> %a) {
  %n = bitcast <2 x i16> %a to <4 x i8>
  %r = shufflevector <4 x i8> %n, <4 x i8> splat (i8 1), <4 x i32> <i32 0, i32 1, i32 4, i32 5>
  ret <4 x i8> %r
}

define <4 x i8> @bitcast-of-shuffle(<2 x i16> %a) {
  %s = shufflevector <2 x i16> %a, <2 x i16> poison, <2 x i32> <i32 1, i32 poison>
  %r = bitcast <2 x i16> %s to <4 x i8>
  ret <4 x i8> %r
}
define <4 x i8> @bitcast-of-shuffle.after(<2 x i16> %a) {
  %n = bitcast <2 x i16> %a to <4 x i8>
  %r = shufflevector <4 x i8> %n, <4 x i8> poison, <4 x i32> <i32 2, i32 3, i32 poison, i32 poison>
  ret <4 x i8> %r
}

define <4 x i8> @bitcast-of-shuffle.tied-undef.miss() {
  %t = sext <2 x i1> undef to <2 x i16>
  %s = shufflevector <2 x i16> %t, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %r = bitcast <2 x i16> %s to <4 x i8>
  ret <4 x i8> %r
}

define <4 x i8> @bitcast-of-shuffle.tied-undef-in-memory.miss(ptr %m) {
  %t = sext <2 x i1> undef to <2 x i16>
  store <2 x i16> %t, ptr %m
  %l = load <2 x i16>, ptr %m
  %s = shufflevector <2 x i16> %l, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %r = bitcast <2 x i16> %s to <4 x i8>
  ret <4 x i8> %r
}

define <16 x i8> @lookup-to-shuffle.pshufb(<16 x i8> %a) {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> <i8 1, i8 17, i8 -128, i8 undef, i8 poison, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 127>)
  ret <16 x i8> %r
}
define <16 x i8> @lookup-to-shuffle.pshufb.after(<16 x i8> %a) {
  %r = shufflevector <16 x i8> %a, <16 x i8> zeroinitializer, <16 x i32> <i32 1, i32 1, i32 16, i32 0, i32 poison, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  ret <16 x i8> %r
}

define <4 x double> @lookup-to-shuffle.vpermilpd(<4 x double> %a) {
  %r = call <4 x double> @llvm.x86.avx.vpermilvar.pd.256(<4 x double> %a, <4 x i64> <i64 2, i64 1, i64 3, i64 4>)
  ret <4 x double> %r
}
define <4 x double> @lookup-to-shuffle.vpermilpd.after(<4 x double> %a) {
  %r = shufflevector <4 x double> %a, <4 x double> zeroinitializer, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  ret <4 x double> %r
}

define <8 x i32> @lookup-to-shuffle.vpermd(<8 x i32> %a) {
  %r = call <8 x i32> @llvm.x86.avx2.permd(<8 x i32> %a, <8 x i32> <i32 7, i32 8, i32 9, i32 -1, i32 3, i32 2, i32 1, i32 0>)
  ret <8 x i32> %r
}
define <8 x i32> @lookup-to-shuffle.vpermd.after(<8 x i32> %a) {
  %r = shufflevector <8 x i32> %a, <8 x i32> zeroinitializer, <8 x i32> <i32 7, i32 0, i32 1, i32 7, i32 3, i32 2, i32 1, i32 0>
  ret <8 x i32> %r
}

define <2 x i64> @lookup-to-shuffle.vpermi2q(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.avx512.vpermi2var.q.128(<2 x i64> %a, <2 x i64> <i64 7, i64 1>, <2 x i64> %b)
  ret <2 x i64> %r
}
define <2 x i64> @lookup-to-shuffle.vpermi2q.after(<2 x i64> %a, <2 x i64> %b) {
  %r = shufflevector <2 x i64> %a, <2 x i64> %b, <2 x i32> <i32 3, i32 1>
  ret <2 x i64> %r
}

define <16 x i8> @lookup-to-shuffle.tbl(<16 x i8> %a) {
  %r = call <16 x i8> @llvm.aarch64.neon.tbl1.v16i8(<16 x i8> %a, <16 x i8> <i8 15, i8 16, i8 17, i8 -1, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 0>)
  ret <16 x i8> %r
}
define <16 x i8> @lookup-to-shuffle.tbl.after(<16 x i8> %a) {
  %r = shufflevector <16 x i8> %a, <16 x i8> zeroinitializer, <16 x i32> <i32 15, i32 16, i32 16, i32 16, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 0>
  ret <16 x i8> %r
}

declare <16 x i8> @llvm.aarch64.neon.tbl1.v16i8(<16 x i8>, <16 x i8>)
declare <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8>, <16 x i8>)
declare <2 x i64> @llvm.x86.avx512.vpermi2var.q.128(<2 x i64>, <2 x i64>, <2 x i64>)
declare <4 x double> @llvm.x86.avx.vpermilvar.pd.256(<4 x double>, <4 x i64>)
declare <8 x i32> @llvm.x86.avx2.permd(<8 x i32>, <8 x i32>)
