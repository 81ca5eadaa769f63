; run: llc -O2 -mtriple=x86_64-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: new-ub
; why: The `i16` length of a `memset` is passed without being extended
; input: i8 <0, 0>; 0x10002
; expect: %p = <7, 7>
; passes: llc -O0 -mtriple=x86_64-linux-gnu
define void @x86_memset_narrow_length(ptr %p, i32 %n) {
  %v0 = trunc i32 %n to i16
  call void @llvm.memset.p0.i16(ptr %p, i8 7, i16 %v0, i1 false)
  ret void
}
