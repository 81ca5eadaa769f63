; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr8
; bad: 16 19 22
; good:
; kind: crash
; why: No conversion of `bfloat` can be selected, here or on z
; upstream: https://github.com/llvm/llvm-project/pull/221536
define i1 @ppc_bfloat_crash(bfloat %a, bfloat %b) {
  %v0 = fcmp oeq bfloat %a, %b
  ret i1 %v0
}
