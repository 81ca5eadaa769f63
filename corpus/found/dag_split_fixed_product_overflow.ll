; run: llc -O2 -mtriple=i686-linux-gnu -mattr=+sse2
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `umul.fix.sat` of an `i64` that is split in two misses an overflow at a scale of 63
; input: 0xf7f8f9fafbfcfdfe; 0xeff0f1f2f3f4f5f6
; expect: 0xffffffffffffffff
; passes: llc -O0
define i64 @dag_split_fixed_product_overflow(i64 %a, i64 %b) {
  %v0 = call i64 @llvm.umul.fix.sat.i64(i64 %a, i64 %b, i32 63)
  ret i64 %v0
}

declare i64 @llvm.umul.fix.sat.i64(i64, i64, i32)
