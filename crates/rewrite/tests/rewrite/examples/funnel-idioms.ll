define <2 x i8> @opposite-shifts(<2 x i8> %a, <2 x i8> %b) {
  %h = shl <2 x i8> %a, <i8 3, i8 1>
  %l = lshr <2 x i8> %b, <i8 5, i8 7>
  %r = add <2 x i8> %l, %h
  ret <2 x i8> %r
}
define <2 x i8> @opposite-shifts.after(<2 x i8> %a, <2 x i8> %b) {
  %r = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i8> <i8 3, i8 1>)
  ret <2 x i8> %r
}

define i7 @opposite-shifts.variable(i7 %a, i7 %b, i7 %k) {
  %n = sub i7 7, %k
  %h = shl i7 %a, %n
  %l = lshr i7 %b, %k
  %r = or i7 %h, %l
  ret i7 %r
}
define i7 @opposite-shifts.variable.after(i7 %a, i7 %b, i7 %k) {
  %r = call i7 @llvm.fshr.i7(i7 %a, i7 %b, i7 %k)
  ret i7 %r
}

define i8 @opposite-shifts.gap.miss(i8 %a, i8 %b) {
  %h = shl i8 %a, 3
  %l = lshr i8 %b, 6
  %r = or i8 %h, %l
  ret i8 %r
}
define i8 @opposite-shifts.gap.wrong(i8 %a, i8 %b) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 3)
  ret i8 %r
}

define i8 @masked-rotate(i8 %a, i8 %k) {
  %s = and i8 %k, 7
  %n = sub i8 0, %k
  %t = and i8 %n, 7
  %h = shl i8 %a, %s
  %l = lshr i8 %a, %t
  %r = or i8 %h, %l
  ret i8 %r
}
define i8 @masked-rotate.after(i8 %a, i8 %k) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %a, i8 %k)
  ret i8 %r
}

define i8 @masked-rotate.two-values.miss(i8 %a, i8 %b, i8 %k) {
  %s = and i8 %k, 7
  %n = sub i8 0, %k
  %t = and i8 %n, 7
  %h = shl i8 %a, %s
  %l = lshr i8 %b, %t
  %r = or i8 %h, %l
  ret i8 %r
}
define i8 @masked-rotate.two-values.wrong(i8 %a, i8 %b, i8 %k) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %k)
  ret i8 %r
}

define i8 @masked-rotate.add.miss(i8 %a, i8 %k) {
  %s = and i8 %k, 7
  %n = sub i8 0, %k
  %t = and i8 %n, 7
  %h = shl i8 %a, %s
  %l = lshr i8 %a, %t
  %r = add i8 %h, %l
  ret i8 %r
}
define i8 @masked-rotate.add.wrong(i8 %a, i8 %k) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %a, i8 %k)
  ret i8 %r
}

define i8 @two-step-shift(i8 %a, i8 %b, i8 %k) {
  %s = and i8 %k, 7
  %t = xor i8 %s, 7
  %h = shl i8 %a, %s
  %o = lshr i8 %b, 1
  %l = lshr i8 %o, %t
  %r = or i8 %h, %l
  ret i8 %r
}
define i8 @two-step-shift.after(i8 %a, i8 %b, i8 %k) {
  %s = and i8 %k, 7
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %s)
  ret i8 %r
}

define i7 @two-step-shift.seven-bits.miss(i7 %a, i7 %b, i7 %s) {
  %t = xor i7 %s, 6
  %h = shl i7 %a, %s
  %o = lshr i7 %b, 1
  %l = lshr i7 %o, %t
  %r = or i7 %h, %l
  ret i7 %r
}
define i7 @two-step-shift.seven-bits.wrong(i7 %a, i7 %b, i7 %s) {
  %r = call i7 @llvm.fshl.i7(i7 %a, i7 %b, i7 %s)
  ret i7 %r
}

define i8 @guarded-shift(i8 %a, i8 %b, i8 %k) {
  %n = sub i8 8, %k
  %h = shl i8 %a, %k
  %l = lshr i8 %b, %n
  %o = or i8 %h, %l
  %z = icmp eq i8 %k, 0
  %r = select i1 %z, i8 %a, i8 %o
  ret i8 %r
}
define i8 @guarded-shift.after(i8 %a, i8 %b, i8 %k) {
  %f = freeze i8 %b
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %f, i8 %k)
  ret i8 %r
}

define i8 @guarded-shift.noundef(i8 noundef %a, i8 %b, i8 %k) {
  %o = call i8 @llvm.fshr.i8(i8 %a, i8 %b, i8 %k)
  %z = icmp ne i8 %k, 0
  %r = select i1 %z, i8 %o, i8 %b
  ret i8 %r
}
define i8 @guarded-shift.noundef.after(i8 noundef %a, i8 %b, i8 %k) {
  %r = call i8 @llvm.fshr.i8(i8 %a, i8 %b, i8 %k)
  ret i8 %r
}

define i8 @guarded-shift.other-half.miss(i8 %a, i8 %b, i8 %k) {
  %o = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %k)
  %z = icmp eq i8 %k, 0
  %r = select i1 %z, i8 %b, i8 %o
  ret i8 %r
}
define i8 @guarded-shift.other-half.wrong(i8 %a, i8 %b, i8 %k) {
  %f = freeze i8 %b
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %f, i8 %k)
  ret i8 %r
}

define i7 @zeros-enter(i7 %b, i7 %k) {
  %r = call i7 @llvm.fshr.i7(i7 0, i7 %b, i7 %k)
  ret i7 %r
}
define i7 @zeros-enter.after(i7 %b, i7 %k) {
  %s = urem i7 %k, 7
  %r = lshr i7 %b, %s
  ret i7 %r
}

define i8 @zeros-enter.zeros-kept.miss(i8 %b, i8 %k) {
  %r = call i8 @llvm.fshl.i8(i8 0, i8 %b, i8 %k)
  ret i8 %r
}
define i8 @zeros-enter.zeros-kept.wrong(i8 %b, i8 %k) {
  %s = and i8 %k, 7
  %r = lshr i8 %b, %s
  ret i8 %r
}

define i8 @expand-constant(i8 %a, i8 %b) {
  %r = call i8 @llvm.fshr.i8(i8 %a, i8 %b, i8 11)
  ret i8 %r
}
define i8 @expand-constant.after(i8 %a, i8 %b) {
  %l = lshr i8 %b, 3
  %h = shl i8 %a, 5
  %r = or i8 %l, %h
  ret i8 %r
}

define <2 x i8> @expand-constant.shift-by-the-full-width.miss(<2 x i8> %a, <2 x i8> %b) {
  %r = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i8> <i8 3, i8 0>)
  ret <2 x i8> %r
}
define <2 x i8> @expand-constant.shift-by-the-full-width.wrong(<2 x i8> %a, <2 x i8> %b) {
  %h = shl <2 x i8> %a, <i8 3, i8 0>
  %l = lshr <2 x i8> %b, <i8 5, i8 8>
  %r = or <2 x i8> %h, %l
  ret <2 x i8> %r
}

define i8 @expand-variable(i8 %a, i8 %b, i8 %k) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %k)
  ret i8 %r
}
define i8 @expand-variable.after(i8 %a, i8 %b, i8 %k) {
  %f = freeze i8 %k
  %s = and i8 %f, 7
  %t = sub i8 7, %s
  %o = lshr i8 %b, 1
  %h = shl i8 %a, %s
  %l = lshr i8 %o, %t
  %r = or i8 %h, %l
  ret i8 %r
}

define i1 @expand-variable.one-bit.miss(i1 %a, i1 %b, i1 %k) {
  %r = call i1 @llvm.fshl.i1(i1 %a, i1 %b, i1 %k)
  ret i1 %r
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
declare i1 @llvm.fshl.i1(i1, i1, i1)
declare i7 @llvm.fshl.i7(i7, i7, i7)
declare i7 @llvm.fshr.i7(i7, i7, i7)
declare i8 @llvm.fshl.i8(i8, i8, i8)
declare i8 @llvm.fshr.i8(i8, i8, i8)
