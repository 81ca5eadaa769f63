; verdict: refines
; label: model-labelled, from LangRef
; why: The alloca never escapes (opt tailcallelim).
define void @src() {
  %a = alloca i32
  call void @g(ptr %a)
  call void @h()
  ret void
}

define void @tgt() {
  %a = alloca i32, align 4
  call void @g(ptr %a)
  tail call void @h()
  ret void
}

declare void @g(ptr captures(none))

declare void @h()
