; verdict: differs
; label: model-labelled, from LangRef
; why: The run-time check admits q = p + 60 bytes, but the vector loop covers 64.
define void @src(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
  br label %l
  l:
  %i = phi i64 [0, %0], [%j, %l]
  %g = getelementptr i32, ptr %p, i64 %i
  %h = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %g
  %o = add i32 %v, 1
  store i32 %o, ptr %h
  %j = add i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %e, label %l
  e:
  ret void
}
define void @tgt(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %d = sub i64 %b, %a
  %k = icmp uge i64 %d, 60
  %m = and i64 %n, 15
  %z = icmp eq i64 %m, 0
  %y = and i1 %k, %z
  br i1 %y, label %V, label %l
  V:
  %I = phi i64 [0, %0], [%J, %V]
  %G = getelementptr i32, ptr %p, i64 %I
  %H = getelementptr i32, ptr %q, i64 %I
  %W = load <16 x i32>, ptr %G, align 4
  %O = add <16 x i32> %W, splat (i32 1)
  store <16 x i32> %O, ptr %H, align 4
  %J = add i64 %I, 16
  %C = icmp eq i64 %J, %n
  br i1 %C, label %e, label %V
  l:
  %i = phi i64 [0, %0], [%j, %l]
  %g = getelementptr i32, ptr %p, i64 %i
  %h = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %g
  %o = add i32 %v, 1
  store i32 %o, ptr %h
  %j = add i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %e, label %l
  e:
  ret void
}
