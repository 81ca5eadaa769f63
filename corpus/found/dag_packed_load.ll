; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: The lanes of a <6 x i20> are loaded from whole-byte offsets
define <6 x i20> @dag_packed_load(ptr %a) {
  %v0 = load <6 x i20>, ptr %a, align 1
  ret <6 x i20> %v0
}
