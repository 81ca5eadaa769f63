; verdict: differs
; label: model-labelled, from LangRef
; why: The least number times itself does not fit.
define i32 @src(i32 %a, i32 %b) {
  %r = call i32 @llvm.smul.fix.sat.i32(i32 %a, i32 %b, i32 31)
  ret i32 %r
}

define i32 @tgt(i32 %a, i32 %b) {
  %r = call i32 @llvm.smul.fix.i32(i32 %a, i32 %b, i32 31)
  ret i32 %r
}
