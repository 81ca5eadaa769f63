; verdict: differs
; at best: one denormal mode
; label: model-labelled, from LangRef
; why: Inputs may be flushed.
define i1 @src(float %x) "denormal-fp-math"="dynamic,dynamic" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

define i1 @tgt(float %x) "denormal-fp-math"="dynamic,dynamic" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}


declare i1 @llvm.is.fpclass.f32(float, i32 immarg)
