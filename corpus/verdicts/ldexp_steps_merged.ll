; verdict: differs
; label: model-labelled, from LangRef
; why: The first step may overflow.
define float @src(float %x) {
  %a = call float @llvm.ldexp.f32.i32(float %x, i32 10)
  %r = call float @llvm.ldexp.f32.i32(float %a, i32 -10)
  ret float %r
}

define float @tgt(float %x) {
  %a = call float @llvm.ldexp.f32.i32(float %x, i32 10)
  %r = call float @llvm.ldexp.f32.i32(float %a, i32 -10)
  ret float %x
}


declare float @llvm.ldexp.f32.i32(float, i32)
