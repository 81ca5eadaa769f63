; verdict: differs
; label: model-labelled, from LangRef
; why: The data is published too early.
; at best: the order of plain accesses around those that synchronize
define void @src(ptr noalias %p, ptr %q) {
  store i32 1, ptr @d
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define void @tgt(ptr noalias %p, ptr %q) {
  store atomic i32 1, ptr %p release, align 4
  store i32 1, ptr @d
  ret void
}

@d = global i32 0
