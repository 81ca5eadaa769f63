; verdict: differs
; label: model-labelled, from LangRef
; why: Poison becomes UB.
define void @src(ptr %p) {
  %v = load ptr, ptr %p, !nonnull !0
  ret void
}

define void @tgt(ptr %p) {
  %v = load ptr, ptr %p, !nonnull !0, !noundef !0
  ret void
}

!0 = !{}
