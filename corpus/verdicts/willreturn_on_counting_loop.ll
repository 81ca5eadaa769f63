; verdict: differs
; label: model-labelled, from LangRef
; why: An odd bound is never reached.
; at best: `mustprogress` or `willreturn`
define void @src(i32 %n)  {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %j = add i32 %i, 2
  %c = icmp eq i32 %j, %n
  br i1 %c, label %x, label %l
x:
  ret void
}

define void @tgt(i32 %n) willreturn {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %j = add i32 %i, 2
  %c = icmp eq i32 %j, %n
  br i1 %c, label %x, label %l
x:
  ret void
}


