; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 16 19 22
; good:
; kind: wrong-value
; why: A `<3 x float>` that is passed on the stack is never loaded for a shuffle of its last lane
; input: <0.0>; <0.0>; <1.0, 2.0, 3.0>
; expect: <_, 3.0>
; passes: llc -O0 -mtriple=aarch64-linux-gnu
define <2 x float> @a64_three_lanes_on_the_stack(<8 x double> %a, <8 x double> %b, <3 x float> %c) {
  %v0 = shufflevector <3 x float> %c, <3 x float> poison, <2 x i32> <i32 poison, i32 2>
  ret <2 x float> %v0
}
