; verdict: differs
; label: model-labelled, from LangRef
; why: The i16 count wraps on 65,536 zero bytes.
define i32 @src(ptr %p, i64 %n) {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %e, label %l
  l:
  %i = phi i64 [0, %0], [%j, %l]
  %a = phi i32 [0, %0], [%b, %l]
  %g = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %g
  %q = icmp eq i8 %v, 0
  %x = zext i1 %q to i32
  %b = add i32 %a, %x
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
  %a = phi i16 [0, %0], [%b, %l]
  %g = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %g
  %q = icmp eq i8 %v, 0
  %x = zext i1 %q to i16
  %b = add i16 %a, %x
  %j = add nuw i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %e, label %l
  e:
  %r = phi i16 [0, %0], [%b, %l]
  %w = zext i16 %r to i32
  ret i32 %w
}
