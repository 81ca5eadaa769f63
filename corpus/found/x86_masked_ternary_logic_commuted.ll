; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=znver5
; bad: 22
; good:
; kind: wrong-value
; why: A masked `vpternlogd` with a broadcast operand is commuted, and gets the wrong table
; cpu: avx512vl
; unseen: no CPU with AVX-512 has run a program of its own
define <4 x i32> @x86_masked_ternary_logic_commuted(<4 x i32> %a, <4 x i32> %b, <4 x i1> %c) {
  %v0 = call <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32> %a, <4 x i32> <i32 6, i32 6, i32 6, i32 6>, <4 x i32> %b, i32 44)
  %v1 = select <4 x i1> %c, <4 x i32> %v0, <4 x i32> %b
  ret <4 x i32> %v1
}

declare <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32>, <4 x i32>, <4 x i32>, i32)
