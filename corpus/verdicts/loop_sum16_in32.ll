; verdict: differs
; label: model-labelled, from LangRef
; why: The i32 sum of 65,538 words of 0xffff wraps, and the i64 sum does not.
define i64 @src(ptr %p, i64 %n) {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %e, label %l
  l:
  %i = phi i64 [0, %0], [%j, %l]
  %a = phi i64 [0, %0], [%b, %l]
  %g = getelementptr i16, ptr %p, i64 %i
  %v = load i16, ptr %g
  %x = zext i16 %v to i64
  %b = add i64 %a, %x
  %j = add nuw i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %e, label %l
  e:
  %r = phi i64 [0, %0], [%b, %l]
  ret i64 %r
}
define i64 @tgt(ptr %p, i64 %n) {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %e, label %l
  l:
  %i = phi i64 [0, %0], [%j, %l]
  %a = phi i32 [0, %0], [%b, %l]
  %g = getelementptr i16, ptr %p, i64 %i
  %v = load i16, ptr %g
  %x = zext i16 %v to i32
  %b = add i32 %a, %x
  %j = add nuw i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %e, label %l
  e:
  %r = phi i32 [0, %0], [%b, %l]
  %w = zext i32 %r to i64
  ret i64 %w
}
