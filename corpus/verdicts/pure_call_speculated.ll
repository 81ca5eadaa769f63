; verdict: differs
; label: model-labelled, from LangRef
; why: Without speculatable the call may be UB.
; at best: the functions make different calls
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

declare i32 @g(i32) memory(none) nounwind willreturn
