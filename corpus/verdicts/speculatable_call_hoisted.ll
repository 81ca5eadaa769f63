; verdict: refines
; label: model-labelled, from LangRef
; why: The call has no UB.
define i32 @src(i1 %c, i32 %x) {
  br i1 %c, label %a, label %b
a:
  %v = call i32 @g(i32 %x)
  ret i32 %v
b:
  ret i32 0
}

define i32 @tgt(i1 %c, i32 %x) {
  %v = call i32 @g(i32 %x)
  br i1 %c, label %a, label %b
a:
  ret i32 %v
b:
  ret i32 0
}

declare i32 @g(i32) memory(none) nounwind willreturn speculatable
