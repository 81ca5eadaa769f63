; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A constrained comparison of vectors whose result is unused is dropped, and raises nothing
; unseen: the program does not read the status flags
define void @ppc_unused_strict_compare_dropped(<2 x double> %a, <2 x double> %b) strictfp {
  %v0 = call <2 x i1> @llvm.experimental.constrained.fcmp.v2f64(<2 x double> %a, <2 x double> %b, metadata !"uge", metadata !"fpexcept.strict") strictfp
  ret void
}

declare <2 x i1> @llvm.experimental.constrained.fcmp.v2f64(<2 x double>, <2 x double>, metadata, metadata)
