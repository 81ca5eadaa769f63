; run: llc -O2 -mtriple=i686-linux-gnu -mcpu=haswell
; bad: 19 22
; good:
; kind: crash
; why: `vector.compress` of `bfloat` cannot be promoted
define <2 x bfloat> @dag_compress_bfloat_crash(<2 x bfloat> %a, <2 x i1> %b) {
  %v0 = call <2 x bfloat> @llvm.experimental.vector.compress.v2bf16(<2 x bfloat> %a, <2 x i1> %b, <2 x bfloat> zeroinitializer)
  ret <2 x bfloat> %v0
}

declare <2 x bfloat> @llvm.experimental.vector.compress.v2bf16(<2 x bfloat>, <2 x i1>, <2 x bfloat>)
