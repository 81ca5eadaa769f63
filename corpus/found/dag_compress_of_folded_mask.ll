; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=znver5
; bad: 22
; good: 19
; kind: wrong-value
; why: `vector.compress` by a mask that folds to `<1, 0>` gives its pass-through operand alone
; input: <1, 2>; <3, 4>
; expect: <1, 4>
; passes: llc-19 -O2 -mtriple=x86_64-linux-gnu -mcpu=znver5
define <2 x i8> @dag_compress_of_folded_mask(<2 x i8> %a, <2 x i8> %b) {
  %v0 = call <2 x i8> @llvm.experimental.vector.reverse.v2i8(<2 x i8> <i8 1, i8 0>)
  %v1 = icmp eq <2 x i8> %v0, zeroinitializer
  %v2 = call <2 x i8> @llvm.experimental.vector.compress.v2i8(<2 x i8> %a, <2 x i1> %v1, <2 x i8> %b)
  ret <2 x i8> %v2
}

declare <2 x i8> @llvm.experimental.vector.compress.v2i8(<2 x i8>, <2 x i1>, <2 x i8>)
declare <2 x i8> @llvm.experimental.vector.reverse.v2i8(<2 x i8>)
