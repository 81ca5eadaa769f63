; run: llc -O2 -mtriple=armv7a-linux-gnueabihf -mattr=+neon
; bad: 19 22
; good: 13 14 15 16
; kind: crash
; why: `frexp` of `bfloat` cannot be promoted
define <2 x i8> @dag_bfloat_frexp_crash() {
  %v0.all = call { <2 x bfloat>, <2 x i8> } @llvm.frexp.v2bf16.v2i8(<2 x bfloat> zeroinitializer)
  %v0 = extractvalue { <2 x bfloat>, <2 x i8> } %v0.all, 0
  %v1 = extractvalue { <2 x bfloat>, <2 x i8> } %v0.all, 1
  ret <2 x i8> %v1
}

declare { <2 x bfloat>, <2 x i8> } @llvm.frexp.v2bf16.v2i8(<2 x bfloat>)
