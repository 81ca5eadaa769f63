; verdict: refines
; label: model-labelled, from LangRef
; why: It is commutative.
define float @src(float %x, float %y) {
  %r = call float @llvm.minimumnum.f32(float %x, float %y)
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = call float @llvm.minimumnum.f32(float %y, float %x)
  ret float %r
}


declare float @llvm.minimumnum.f32(float, float)
