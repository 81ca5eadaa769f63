; verdict: differs
; label: model-labelled, from LangRef
; why: A signalling NaN is treated differently.
define float @src(float %x, float %y) {
  %r = call float @llvm.minimumnum.f32(float %x, float %y)
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}


declare float @llvm.minimumnum.f32(float, float)
declare float @llvm.minnum.f32(float, float)
