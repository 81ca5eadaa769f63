; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=znver5
; bad: 22
; good: 19
; kind: crash
; why: `vector.compress` of `<8 x i8>` crashes with AVX-512
define <8 x i8> @x86_compress_bytes_crash(<8 x i8> %a, <8 x i1> %b, <8 x i8> %c) {
  %v0 = call <8 x i8> @llvm.experimental.vector.compress.v8i8(<8 x i8> %a, <8 x i1> %b, <8 x i8> %c)
  ret <8 x i8> %v0
}

declare <8 x i8> @llvm.experimental.vector.compress.v8i8(<8 x i8>, <8 x i1>, <8 x i8>)
