; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: ashr <1 x i2> shifts the byte without extending its sign
define <1 x i2> @dag_one_odd_lane(<1 x i2> %a) {
  %v0 = ashr <1 x i2> %a, <i2 1>
  ret <1 x i2> %v0
}
