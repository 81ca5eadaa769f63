; run: llc -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
; bad: 22
; good: 16 19
; kind: wrong-value
; why: `a > b or c > b` compares the maximum of `a` and `c`, which is a NaN if one is signalling
; needs: NaN bits
; input: <-4294967300.0, 16777216.0, 1.4365241e23, 12.137836>; <-2147484000.0, 3.1527658, -inf, 2.5000005>; <2147484000.0, -3.1527658, 0xff800001, -2.5000005>
; expect: <1, 1, 1>
; passes: llc-19 -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
define <4 x i1> @dag_compare_pair_to_max_signalling_nan(<4 x float> %a, <4 x float> %b, <4 x float> %c) {
  %v0 = fcmp ogt <4 x float> %a, %b
  %v1 = fcmp ogt <4 x float> %c, %b
  %v2 = or <4 x i1> %v0, %v1
  ret <4 x i1> %v2
}
