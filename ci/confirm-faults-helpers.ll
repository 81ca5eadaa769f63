; The routines that llc calls in the programs of ci/confirm-faults, which link no library.
; As IEEE 754 asks, narrowing rounds to nearest even and quiets a NaN. Widening keeps every bit.

define float @__extendhfsf2(half %x) {
  %narrow = bitcast half %x to i16
  %bits = zext i16 %narrow to i32
  %sign = and i32 %bits, u0x8000
  %magnitude = and i32 %bits, u0x7fff
  %placed = shl i32 %magnitude, 13
  %small = bitcast i32 %placed to float
  %scaled = fmul float %small, 0x46F0000000000000 ; 2^112, the difference of the biases
  %finite = bitcast float %scaled to i32
  %special = or i32 %placed, u0x7f800000
  %is_finite = icmp ult i32 %magnitude, u0x7c00
  %unsigned = select i1 %is_finite, i32 %finite, i32 %special
  %top = shl i32 %sign, 16
  %wide = or i32 %unsigned, %top
  %result = bitcast i32 %wide to float
  ret float %result
}

define half @__truncsfhf2(float %x) {
  %bits = bitcast float %x to i32
  %magnitude = and i32 %bits, u0x7fffffff
  %kept = lshr i32 %magnitude, 13
  %odd = and i32 %kept, 1
  %biased = sub i32 %magnitude, u0x37fff001 ; the difference of the biases, less just under half a unit
  %tied = add i32 %biased, %odd
  %rounded = lshr i32 %tied, 13
  %normal = call i32 @llvm.umin.i32(i32 %rounded, i32 u0x7c00)
  %absolute = bitcast i32 %magnitude to float
  %aligned = fadd float %absolute, 0.5 ; whose last place is the least subnormal half
  %subnormal = bitcast float %aligned to i32
  %is_subnormal = icmp ult i32 %magnitude, u0x38800000
  %number = select i1 %is_subnormal, i32 %subnormal, i32 %normal
  %nan = or i32 %kept, u0x200
  %is_nan = icmp ugt i32 %magnitude, u0x7f800000
  %chosen = select i1 %is_nan, i32 %nan, i32 %number
  %unsigned = and i32 %chosen, u0x7fff
  %high = lshr i32 %bits, 16
  %sign = and i32 %high, u0x8000
  %signed = or i32 %unsigned, %sign
  %narrow = trunc i32 %signed to i16
  %result = bitcast i16 %narrow to half
  ret half %result
}

; Some targets cannot compile bfloat. Those that call this take it from the low bits of a float's register.
define float @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %kept = lshr i32 %bits, 16
  %odd = and i32 %kept, 1
  %raised = add i32 %bits, u0x7fff
  %tied = add i32 %raised, %odd
  %number = lshr i32 %tied, 16
  %nan = or i32 %kept, u0x40
  %is_nan = fcmp uno float %x, %x
  %chosen = select i1 %is_nan, i32 %nan, i32 %number
  %result = bitcast i32 %chosen to float
  ret float %result
}

define ptr @memset(ptr %to, i32 %value, i64 %length) {
top:
  %byte = trunc i32 %value to i8
  br label %test
test:
  %at = phi i64 [ 0, %top ], [ %next, %fill ]
  %is_done = icmp eq i64 %at, %length
  br i1 %is_done, label %end, label %fill
fill:
  %place = getelementptr i8, ptr %to, i64 %at
  store i8 %byte, ptr %place
  %next = add i64 %at, 1
  br label %test
end:
  ret ptr %to
}
