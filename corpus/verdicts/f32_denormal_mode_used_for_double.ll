; verdict: differs
; label: model-labelled, from LangRef
; why: Doubles are still IEEE.
define i1 @src(double %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = fcmp oeq double %x, 0.0
  ret i1 %r
}

define i1 @tgt(double %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f64(double %x, i32 240)
  ret i1 %r
}


declare i1 @llvm.is.fpclass.f64(double, i32 immarg)
