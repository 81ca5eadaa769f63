; verdict: differs
; label: model-labelled, from LangRef
; why: Rounding down gives -0 for +0.
define float @src(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float -0.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

define float @tgt(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float -0.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %x
}


declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
