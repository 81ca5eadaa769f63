; verdict: refines
; label: model-labelled, from LangRef
; why: The rounding argument is only a promise.
define float @src(float %x, float %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

define float @tgt(float %x, float %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}


declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
