; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: The lanes of a `<6 x i20>` are loaded from whole-byte offsets
; needs: odd widths
; input: i8 <65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79>
; expect: <0x34241, 0x45444, 0x84746, 0x4a494, 0xd4c4b, 0x4f4e4>
; passes: folded
define <6 x i20> @dag_packed_load(ptr %a) {
  %v0 = load <6 x i20>, ptr %a, align 1
  ret <6 x i20> %v0
}
