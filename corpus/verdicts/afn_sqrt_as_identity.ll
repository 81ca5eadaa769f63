; verdict: differs
; label: model-labelled, from LangRef
; why: An approximation is still a root.
define float @src(float %x) {
  %r = call afn float @llvm.sqrt.f32(float %x)
  ret float %r
}

define float @tgt(float %x) {
  %r = call afn float @llvm.sqrt.f32(float %x)
  ret float %x
}


declare float @llvm.sqrt.f32(float)
