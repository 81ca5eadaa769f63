; verdict: refines
; label: model-labelled, from LangRef
; why: Both round once.
define float @src(float %x) {
  %r = call float @llvm.ldexp.f32.i32(float %x, i32 -3)
  ret float %r
}

define float @tgt(float %x) {
  %r = fmul float %x, 0.125
  ret float %r
}


declare float @llvm.ldexp.f32.i32(float, i32)
