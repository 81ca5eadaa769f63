; verdict: refines
; label: model-labelled, from LangRef
; why: maytrap may lose exceptions.
define void @src(float %x, float %y) strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.maytrap") strictfp
  ret void
}

define void @tgt(float %x, float %y) strictfp {
  ret void
}


declare float @llvm.experimental.constrained.fdiv.f32(float, float, metadata, metadata)
