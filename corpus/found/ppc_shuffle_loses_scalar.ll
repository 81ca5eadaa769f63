; run: llc -O2 -mtriple=powerpc64-linux-musl -target-abi=elfv2 -mcpu=pwr9
; bad: 13 15 16 19 22
; good:
; kind: wrong-value
; why: A shuffle of two `<3 x i8>` on big-endian takes one lane from a register that nothing wrote
; input: <1, 2, 3>; <4, 5, 6>
; expect: <_, 5, 3>
; passes: llc -O0 -mtriple=aarch64_be-linux-gnu
target datalayout = "E"

define <3 x i8> @ppc_shuffle_loses_scalar(<3 x i8> %a, <3 x i8> %b) {
  %v0 = shufflevector <3 x i8> %a, <3 x i8> %b, <3 x i32> <i32 poison, i32 4, i32 2>
  %v1 = call <3 x i8> @llvm.abs.v3i8(<3 x i8> %v0, i1 false)
  ret <3 x i8> %v1
}

declare <3 x i8> @llvm.abs.v3i8(<3 x i8>, i1)
