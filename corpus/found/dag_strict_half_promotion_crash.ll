; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; bad: 22
; good:
; kind: crash
; why: Constrained arithmetic and comparisons on `half` cannot be promoted
define <4 x half> @dag_strict_half_promotion_crash(<4 x half> %a, <4 x half> %b) strictfp {
  %v0 = call <4 x half> @llvm.experimental.constrained.fsub.v4f16(<4 x half> %a, <4 x half> %b, metadata !"round.towardzero", metadata !"fpexcept.maytrap") strictfp
  ret <4 x half> %v0
}

declare <4 x half> @llvm.experimental.constrained.fsub.v4f16(<4 x half>, <4 x half>, metadata, metadata)
