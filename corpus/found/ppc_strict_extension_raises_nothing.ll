; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr8
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A constrained `fpext` of a signalling NaN is a move, which raises nothing
; needs: NaN bits
; unseen: the program does not read the status flags
define double @ppc_strict_extension_raises_nothing(float %a) strictfp {
  %v0 = call double @llvm.experimental.constrained.fpext.f64.f32(float %a, metadata !"fpexcept.strict") strictfp
  ret double %v0
}
