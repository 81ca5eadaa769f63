; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 16 19 22
; good: 14 15
; kind: crash
; why: An operand of a shuffle of `<4 x i4>` cannot be promoted
; needs: odd widths
define <4 x i4> @dag_nibble_shuffle_crash(<4 x i4> %a) {
  %v0 = shufflevector <4 x i4> %a, <4 x i4> poison, <4 x i32> <i32 poison, i32 poison, i32 1, i32 poison>
  ret <4 x i4> %v0
}
