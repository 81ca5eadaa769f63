; verdict: differs
; label: model-labelled, from LangRef
; why: The result need not be fresh.
; at best: `noalias` on a result that lacks it in the source
define  ptr @src(ptr %p) {
  ret ptr %p
}

define noalias ptr @tgt(ptr %p) {
  ret ptr %p
}


