; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z16
; bad: 15 16 19 22
; good:
; kind: wrong-value
; why: A product with a constant of zeros and undef becomes that constant, though zero times undef is zero
; needs: undef
; input: <0, 0, 0, 0>; i64 <5, 5, 5, 5>
; expect: %b = <0, 0, 0, 0>
; passes: folded
target datalayout = "E"

define void @dag_product_with_undef_lanes(<4 x i64> %a, ptr %b) {
  %v0 = mul <4 x i64> <i64 0, i64 0, i64 undef, i64 undef>, %a
  store <4 x i64> %v0, ptr %b, align 32
  ret void
}
