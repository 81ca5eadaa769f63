; Volatile and atomic accesses that llc 22 keeps on every target.
@g = global [4 x i32] zeroinitializer

define i8 @narrow(ptr %p) {
  %x = load volatile i32, ptr %p
  %r = trunc i32 %x to i8
  ret i8 %r
}

define void @dead(ptr %p) {
  %x = load volatile i32, ptr %p
  ret void
}

define void @twice(ptr %p, i16 %a) {
  store volatile i16 1, ptr %p
  store volatile i16 %a, ptr %p
  ret void
}

define void @rmw(ptr %p, i64 %a) {
  %x = load volatile i64, ptr %p
  %y = or i64 %x, 256
  store volatile i64 %y, ptr %p
  ret void
}

define i32 @wide(ptr %p, ptr %q) {
  %x = load volatile <8 x i32>, ptr %p
  %y = load volatile i128, ptr %q
  %r = extractelement <8 x i32> %x, i32 1
  ret i32 %r
}

define <3 x i32> @odd(ptr %p, ptr %q, i24 %a) {
  %x = load volatile <3 x i32>, ptr %p
  store volatile i24 %a, ptr %q
  ret <3 x i32> %x
}

define <4 x i32> @ext(ptr %p, ptr %q) {
  %x = load volatile <4 x i8>, ptr %p
  %y = zext <4 x i8> %x to <4 x i32>
  store <4 x i32> %y, ptr %q
  ret <4 x i32> %y
}

define i32 @atomic(ptr %p, ptr %q) {
  %x = load atomic i32, ptr %p acquire, align 4
  store atomic i32 %x, ptr %q seq_cst, align 4
  ret i32 %x
}

define double @fl(ptr %p, ptr %q) {
  %x = load volatile double, ptr %p
  store volatile double 1.5, ptr %q
  %b = load volatile i1, ptr %q
  %y = fneg double %x
  ret double %y
}

define i32 @glob(i32 %a) {
  store volatile i32 %a, ptr @g
  %x = load volatile i32, ptr @g
  ret i32 %x
}

define i32 @local(i32 %a) {
  %p = alloca i32
  store volatile i32 %a, ptr %p
  %x = load volatile i32, ptr %p
  ret i32 %x
}

define void @loop(ptr %p, i32 %n) {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %x
x:
  ret void
}
