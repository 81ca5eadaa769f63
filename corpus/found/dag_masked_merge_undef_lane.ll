; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A masked merge is unfolded into two uses of its mask, which take different values for an undef lane
; needs: undef
; input: <254, 253>; <252, 251>
; expect: <_, 0xf9> or <_, 0xfb> or <_, 0xfd> or <_, 0xff>
; passes: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
define <2 x i8> @dag_masked_merge_undef_lane(<2 x i8> %a, <2 x i8> %b) {
  %v0 = xor <2 x i8> %a, %b
  %v1 = and <2 x i8> %v0, <i8 1, i8 undef>
  %v2 = xor <2 x i8> %b, %v1
  ret <2 x i8> %v2
}
