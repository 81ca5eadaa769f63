; verdict: differs
; label: model-labelled, from LangRef
; why: The least subnormal needs an exponent of 277 to overflow.
define float @src(float %x, i32 %a, i32 %b) {
  %r = call float @llvm.ldexp.f32.i32(float %x, i32 %a)
  ret float %r
}

define float @tgt(float %x, i32 %a, i32 %b) {
  %c = call i32 @llvm.smin.i32(i32 %a, i32 276)
  %e = call i32 @llvm.smax.i32(i32 %c, i32 -9999)
  %r = call float @llvm.ldexp.f32.i32(float %x, i32 %e)
  ret float %r
}
