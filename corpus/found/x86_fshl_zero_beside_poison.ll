; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=x86-64
; bad: 19 22
; good: 13 14 15 16
; kind: wrong-value
; why: `fshl` by `<poison, 0>` gives all ones
; needs: poison
; input: <1, 2>; <3, 4>
; expect: <_, 2>
; passes: llc-16 -O2 -mtriple=x86_64-linux-gnu -mcpu=x86-64
define <2 x i8> @x86_fshl_zero_beside_poison(<2 x i8> %a, <2 x i8> %b) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i8> <i8 poison, i8 0>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
