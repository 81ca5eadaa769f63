; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 19 22
; good:
; kind: wrong-value
; why: A `bfloat` `fma` is computed in `float`, which rounds twice
; input: -4.96875
; expect: 14.9375
; passes: folded
define bfloat @dag_bfloat_fma_rounds_twice(bfloat %a) {
  %v0 = call bfloat @llvm.fma.bf16(bfloat %a, bfloat -3.0, bfloat 0xR056F)
  ret bfloat %v0
}

declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)
