; run: llc -O2 -mtriple=riscv32-linux-gnu -mattr=+m,+a,+f,+d,+v,+zvbb,+zbb,+zba,+zbs,+zvfh,+zfh
; bad: 22
; good:
; kind: crash
; why: A constrained `minnum` of scalable vectors is unrolled as if their length were fixed
define <vscale x 8 x double> @rvv_strict_minnum_crash(<vscale x 8 x double> %a, <vscale x 8 x double> %b) strictfp {
  %v0 = call <vscale x 8 x double> @llvm.experimental.constrained.minnum.nxv8f64(<vscale x 8 x double> %a, <vscale x 8 x double> %b, metadata !"fpexcept.maytrap") strictfp
  ret <vscale x 8 x double> %v0
}

declare <vscale x 8 x double> @llvm.experimental.constrained.minnum.nxv8f64(<vscale x 8 x double>, <vscale x 8 x double>, metadata)
