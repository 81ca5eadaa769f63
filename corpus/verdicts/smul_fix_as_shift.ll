; verdict: refines
; label: model-labelled, from LangRef
; why: Rounding down is allowed.
define i8 @src(i8 %x, i8 %y) {
  %r = call i8 @llvm.smul.fix.i8(i8 %x, i8 %y, i32 3)
  ret i8 %r
}

define i8 @tgt(i8 %x, i8 %y) {
  %a = sext i8 %x to i16
  %b = sext i8 %y to i16
  %m = mul i16 %a, %b
  %s = ashr i16 %m, 3
  %r = trunc i16 %s to i8
  ret i8 %r
}


declare i8 @llvm.smul.fix.i8(i8, i8, i32 immarg)
