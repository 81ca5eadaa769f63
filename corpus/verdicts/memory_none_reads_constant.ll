; verdict: refines
; label: model-labelled, from LangRef
; why: Constants and allocas are free.
define i32 @src(i32 %x)  {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr @k
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

define i32 @tgt(i32 %x) memory(none) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr @k
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

@k = constant i32 5
