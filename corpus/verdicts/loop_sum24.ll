; verdict: differs
; label: model-labelled, from LangRef
; why: The i24 sum of 65,794 bytes of 0xff wraps.
define i32 @src(ptr %p, i64 %n) {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %e, label %l
  l:
  %i = phi i64 [0, %0], [%j, %l]
  %a = phi i32 [0, %0], [%b, %l]
  %g = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %g
  %x = zext i8 %v to i32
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
  %a = phi i24 [0, %0], [%b, %l]
  %g = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %g
  %x = zext i8 %v to i24
  %b = add i24 %a, %x
  %j = add nuw i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %e, label %l
  e:
  %r = phi i24 [0, %0], [%b, %l]
  %w = zext i24 %r to i32
  ret i32 %w
}
