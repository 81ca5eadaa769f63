; verdict: differs
; label: model-labelled, from LangRef
; why: The flags may be lost.
define float @src(float %x, float %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret float %r
}

define float @tgt(float %x, float %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret float %r
}


declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
