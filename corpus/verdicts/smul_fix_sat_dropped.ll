; verdict: differs
; label: model-labelled, from LangRef
; why: Saturation is lost.
define i8 @src(i8 %x, i8 %y) {
  %r = call i8 @llvm.smul.fix.sat.i8(i8 %x, i8 %y, i32 3)
  ret i8 %r
}

define i8 @tgt(i8 %x, i8 %y) {
  %r = call i8 @llvm.smul.fix.i8(i8 %x, i8 %y, i32 3)
  ret i8 %r
}


declare i8 @llvm.smul.fix.i8(i8, i8, i32 immarg)
declare i8 @llvm.smul.fix.sat.i8(i8, i8, i32 immarg)
