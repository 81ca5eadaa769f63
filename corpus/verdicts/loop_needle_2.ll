; verdict: differs
; at best: the true side of `select` 1
; label: model-labelled, from LangRef
; why: Element 37 differs where 77 times it is 123456789, modulo 2^32.
define i32 @src(ptr %p, i64 %n) {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %e, label %l
  l:
  %i = phi i64 [0, %0], [%j, %l]
  %a = phi i32 [0, %0], [%b, %l]
  %g = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %g
  %o = mul i32 %v, 77
  store i32 %o, ptr %g
  %b = add i32 %a, 0
  %j = add nuw i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %e, label %l
  e:
  %r = phi i32 [0, %0], [%b, %l]
  ret i32 %r
}
define i32 @tgt(ptr %p, i64 %n) {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %e, label %l
  l:
  %i = phi i64 [0, %0], [%j, %l]
  %a = phi i32 [0, %0], [%b, %l]
  %g = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %g
  %o1 = mul i32 %v, 77
  %q = icmp eq i32 %o1, 123456789
  %q2 = icmp eq i64 %i, 37
  %q3 = and i1 %q, %q2
  %o = select i1 %q3, i32 0, i32 %o1
  store i32 %o, ptr %g
  %b = add i32 %a, 0
  %j = add nuw i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %e, label %l
  e:
  %r = phi i32 [0, %0], [%b, %l]
  ret i32 %r
}
