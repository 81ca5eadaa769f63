; verdict: differs
; label: model-labelled, from LangRef
; why: Its flags are lost.
define void @src(float %x, float %y) strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}

define void @tgt(float %x, float %y) strictfp {
  ret void
}


declare float @llvm.experimental.constrained.fdiv.f32(float, float, metadata, metadata)
