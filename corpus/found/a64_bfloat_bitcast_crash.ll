; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 19 22
; good: 13 14 15 16
; kind: crash
; why: `bitcast <2 x i8> to bfloat` cannot be selected
; upstream: https://github.com/llvm/llvm-project/pull/178249
define bfloat @a64_bfloat_bitcast_crash(<2 x i8> %a) {
  %v0 = bitcast <2 x i8> %a to bfloat
  ret bfloat %v0
}
