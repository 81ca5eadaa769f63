; verdict: refines
; label: model-labelled, from LangRef
; why: The call reads only its argument.
define i32 @src(ptr %p, ptr noalias %q) {
  store i32 1, ptr %q
  %x = call i32 @g(ptr %p)
  ret i32 %x
}

define i32 @tgt(ptr %p, ptr noalias %q) {
  %x = call i32 @g(ptr %p)
  store i32 1, ptr %q
  ret i32 %x
}

declare i32 @g(ptr) memory(argmem: read) nounwind willreturn
