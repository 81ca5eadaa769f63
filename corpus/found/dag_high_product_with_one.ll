; run: llc -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lsx
; bad: 19 22
; good: 16
; kind: wrong-value
; why: The high half of a product with powers of two becomes a shift, by the whole width where a lane is 1
; input: <0x807060504030201, 0x100f0e0d0c0b0a09>
; expect: <0, 0>
; passes: llc-16 -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lsx
define <2 x i1> @dag_high_product_with_one(<2 x i64> %a) {
  %v0.all = call { <2 x i64>, <2 x i1> } @llvm.umul.with.overflow.v2i64(<2 x i64> %a, <2 x i64> <i64 2, i64 1>)
  %v0 = extractvalue { <2 x i64>, <2 x i1> } %v0.all, 0
  %v1 = extractvalue { <2 x i64>, <2 x i1> } %v0.all, 1
  ret <2 x i1> %v1
}

declare { <2 x i64>, <2 x i1> } @llvm.umul.with.overflow.v2i64(<2 x i64>, <2 x i64>)
