; verdict: differs
; label: model-labelled, from LangRef
; why: The source is defined for a poison mask, and the target branches on it.
define i8 @src(<1 x i8> %a, <1 x i1> %m, i8 noundef %x) {
  %c = call <1 x i8> @llvm.experimental.vector.compress.v1i8(<1 x i8> %a, <1 x i1> %m, <1 x i8> %a)
  ret i8 %x
}
define i8 @tgt(<1 x i8> %a, <1 x i1> %m, i8 noundef %x) {
  %b = extractelement <1 x i1> %m, i32 0
  br i1 %b, label %set, label %clear
set:
  ret i8 %x
clear:
  ret i8 %x
}
