; verdict: differs
; label: model-labelled, from LangRef
; why: Unwritten bytes become undef.
define void @src(ptr  %p, i32 %x) {
  %c = icmp eq i32 %x, 77777
  br i1 %c, label %b, label %a
a:
  store i32 1, ptr %p
  br label %b
b:
  ret void
}

define void @tgt(ptr initializes((0, 4)) %p, i32 %x) {
  %c = icmp eq i32 %x, 77777
  br i1 %c, label %b, label %a
a:
  store i32 1, ptr %p
  br label %b
b:
  ret void
}


