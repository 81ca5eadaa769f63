; verdict: refines
; label: model-labelled, from LangRef
; why: Denormal inputs count as zero.
define i1 @src(float %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

define i1 @tgt(float %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 240)
  ret i1 %r
}


declare i1 @llvm.is.fpclass.f32(float, i32 immarg)
