; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 19 22
; good:
; kind: wrong-value
; why: `i32` is converted to `bfloat` by way of `float`, which rounds twice
; input: <0x19f00001, 0x99800001, 0x102fffff>
; expect: <436207600.0, -1719664600.0, 270532600.0>
; passes: folded
define <3 x bfloat> @dag_int_to_bfloat_rounds_twice(<3 x i32> %a) {
  %v0 = sitofp <3 x i32> %a to <3 x bfloat>
  ret <3 x bfloat> %v0
}
