; verdict: differs
; label: model-labelled, from LangRef
; why: Callers now mismatch.
; at best: the calling convention has changed
define  i32 @src(i32 %x) {
  ret i32 %x
}

define fastcc i32 @tgt(i32 %x) {
  ret i32 %x
}


