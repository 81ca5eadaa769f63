; verdict: differs
; label: model-labelled, from LangRef
; why: A quiet NaN now raises invalid.
define i1 @src(float %x, float %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp.f32(float %x, float %y, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}

define i1 @tgt(float %x, float %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmps.f32(float %x, float %y, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}


declare i1 @llvm.experimental.constrained.fcmp.f32(float, float, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmps.f32(float, float, metadata, metadata)
