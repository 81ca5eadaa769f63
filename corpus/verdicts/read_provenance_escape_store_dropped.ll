; verdict: differs
; label: model-labelled, from LangRef
; why: The second call may read the store.
define void @src() {
  %a = alloca i32
  store i32 0, ptr %a
  call void @g(ptr %a)
  store i32 1, ptr %a
  call void @h()
  ret void
}

define void @tgt() {
  %a = alloca i32
  store i32 0, ptr %a
  call void @g(ptr %a)
  call void @h()
  ret void
}

declare void @g(ptr captures(address, read_provenance))
declare void @h()
