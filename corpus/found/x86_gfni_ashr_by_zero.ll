; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=x86-64 -mattr=+gfni
; bad: 19 22
; good: 13 14 15 16
; kind: wrong-value
; why: An `ashr` of bytes whose only used lane shifts by 0 gets a GFNI matrix that flips a negative byte's other bits
; cpu: gfni
; input: <0, 0x80>
; expect: <0x80, _>
; passes: llc-16 -O2 -mtriple=x86_64-linux-gnu -mcpu=x86-64 -mattr=+gfni
define <2 x i8> @x86_gfni_ashr_by_zero(<2 x i8> %a) {
  %v0 = ashr <2 x i8> %a, <i8 1, i8 0>
  %v1 = shufflevector <2 x i8> %v0, <2 x i8> poison, <2 x i32> <i32 1, i32 poison>
  ret <2 x i8> %v1
}
