; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A urem by 2 is dropped beside a urem by all ones
define <4 x i32> @dag_urem_poison_lanes(<4 x i32> %a, <2 x i32> %b) {
  %v0 = urem <4 x i32> %a, <i32 -1, i32 -1, i32 -1, i32 -1>
  %v1 = shufflevector <2 x i32> %b, <2 x i32> poison, <4 x i32> <i32 poison, i32 0, i32 poison, i32 1>
  %v2 = urem <4 x i32> %v1, <i32 2, i32 2, i32 2, i32 2>
  %v3 = shufflevector <4 x i32> %v0, <4 x i32> %v2, <4 x i32> <i32 0, i32 poison, i32 poison, i32 7>
  ret <4 x i32> %v3
}
