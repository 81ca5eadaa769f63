; verdict: differs
; label: model-labelled, from LangRef
; why: The call may free the memory.
define void @src(ptr %p) {
  %v = load i32, ptr %p
  call void @g(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  %v = load i32, ptr %p
  call void @g(ptr %p)
  %w = load i32, ptr %p
  ret void
}

declare void @g(ptr) nounwind willreturn
