; verdict: differs
; label: model-labelled, from LangRef
; why: The data is read too early.
; at best: the order of plain accesses around those that synchronize
define i32 @src(ptr %p, ptr %q) {
  %a = load atomic i32, ptr %p acquire, align 4
  %v = load i32, ptr %q
  %r = add i32 %a, %v
  ret i32 %r
}

define i32 @tgt(ptr %p, ptr %q) {
  %v = load i32, ptr %q
  %a = load atomic i32, ptr %p acquire, align 4
  %r = add i32 %a, %v
  ret i32 %r
}


