; verdict: refines
; label: model-labelled, from LangRef
; why: The callee cannot read the store (opt dse).
define void @src(ptr %p) {
  store i32 1, ptr %p
  call void @g(ptr %p)
  store i32 2, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  call void @g(ptr %p)
  store i32 2, ptr %p, align 4
  ret void
}

declare void @g(ptr) #0

attributes #0 = { nounwind memory(write) }
