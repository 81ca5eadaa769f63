; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 16 19 22
; good: 14 15
; kind: wrong-value
; why: The lanes of a constant are copied, not repacked, in a bitcast from `i8` to `i7` lanes
; needs: odd widths
; expect: <1, 2, 4, 8, 16, 32, 64, 0>
; passes: llc-15 -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
define <8 x i7> @dag_uneven_constant_bitcast() {
  %v0 = bitcast <7 x i8> <i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1> to <8 x i7>
  ret <8 x i7> %v0
}
