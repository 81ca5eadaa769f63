; Intrinsics for which llc calls a library.
define <4 x float> @ld(<4 x float> %x, <4 x i32> %e) {
  %out = call <4 x float> @llvm.ldexp.v4f32.v4i32(<4 x float> %x, <4 x i32> %e)
  ret <4 x float> %out
}

define double @ldd(double %x, i32 %e) {
  %out = call double @llvm.ldexp.f64.i32(double %x, i32 %e)
  ret double %out
}

define half @ldh(half %x, i32 %e) {
  %out = call half @llvm.ldexp.f16.i32(half %x, i32 %e)
  ret half %out
}

define {double, i32} @fr(double %x) {
  %out = call {double, i32} @llvm.frexp.f64.i32(double %x)
  ret {double, i32} %out
}

define {<2 x float>, <2 x i32>} @frv(<2 x float> %x) {
  %out = call {<2 x float>, <2 x i32>} @llvm.frexp.v2f32.v2i32(<2 x float> %x)
  ret {<2 x float>, <2 x i32>} %out
}

define <4 x i32> @mf(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.smul.fix.sat.v4i32(<4 x i32> %a, <4 x i32> %b, i32 15)
  ret <4 x i32> %r
}

define i64 @df(i64 %a, i64 %b) {
  %r = call i64 @llvm.sdiv.fix.i64(i64 %a, i64 %b, i32 31)
  ret i64 %r
}
