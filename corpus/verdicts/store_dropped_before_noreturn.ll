; verdict: differs
; label: model-labelled, from LangRef
; why: The callee may read the store.
define void @src(ptr %p) {
  store i32 1, ptr %p
  call void @g()
  unreachable
}

define void @tgt(ptr %p) {
  call void @g()
  unreachable
}

declare void @g() noreturn nounwind
