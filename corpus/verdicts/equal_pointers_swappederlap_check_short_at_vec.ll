; verdict: differs
; at best: which of two equal pointers
; label: model-labelled, from LangRef
; why: Equal addresses may be based on different objects, so the caller may be unable to access memory through the target's pointer.
define <2 x ptr> @src(<2 x ptr> %p, <2 x ptr> %q) {
  %c = icmp eq <2 x ptr> %p, %q
  %r = select <2 x i1> %c, <2 x ptr> %p, <2 x ptr> %q
  ret <2 x ptr> %r
}
define <2 x ptr> @tgt(<2 x ptr> %p, <2 x ptr> %q) {
  ret <2 x ptr> %q
}
