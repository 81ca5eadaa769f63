; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+fullfp16 -global-isel -global-isel-abort=0
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: `fptosi.sat` of a `half` to `i65` converts to 64 bits, and extends that with zeros
; needs: odd widths
; input: 0xc300
; expect: 1
; passes: folded
define i1 @gisel_saturated_half_not_extended(half %a) {
  %v0 = call i65 @llvm.fptosi.sat.i65.f16(half %a)
  %v1 = lshr i65 %v0, 64
  %v2 = trunc i65 %v1 to i1
  ret i1 %v2
}
