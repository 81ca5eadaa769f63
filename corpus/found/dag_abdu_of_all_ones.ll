; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=x86-64
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: The unsigned distance from all ones is computed as a signed `abs`
; input: <1, 2>
; expect: <-2, -3>
; passes: llc-19 -O2 -mtriple=x86_64-linux-gnu -mcpu=x86-64
define <2 x i64> @dag_abdu_of_all_ones(<2 x i64> %a) {
  %v0 = sub <2 x i64> %a, <i64 -1, i64 -1>
  %v1 = sub <2 x i64> <i64 -1, i64 -1>, %a
  %v2 = icmp ugt <2 x i64> %a, <i64 -1, i64 -1>
  %v3 = select <2 x i1> %v2, <2 x i64> %v0, <2 x i64> %v1
  ret <2 x i64> %v3
}
