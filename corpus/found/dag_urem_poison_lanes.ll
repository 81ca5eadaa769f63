; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: Two `urem` by constants are both dropped when a shuffle with poison lanes joins them
; needs: poison
; input: <0x4030201, 0x8070605, 0xc0b0a09, 0x100f0e0d>; <0x14131211, 0x18171615>
; expect: <0x4030201, _, _, 1>
; passes: llc -O0 -mtriple=aarch64-linux-gnu
define <4 x i32> @dag_urem_poison_lanes(<4 x i32> %a, <2 x i32> %b) {
  %v0 = urem <4 x i32> %a, <i32 -1, i32 -1, i32 -1, i32 -1>
  %v1 = shufflevector <2 x i32> %b, <2 x i32> poison, <4 x i32> <i32 poison, i32 0, i32 poison, i32 1>
  %v2 = urem <4 x i32> %v1, <i32 2, i32 2, i32 2, i32 2>
  %v3 = shufflevector <4 x i32> %v0, <4 x i32> %v2, <4 x i32> <i32 0, i32 poison, i32 poison, i32 7>
  ret <4 x i32> %v3
}
