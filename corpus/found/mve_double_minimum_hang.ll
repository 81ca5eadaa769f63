; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 19 22
; good:
; kind: hang
; why: Legalizing `minimum` of `<2 x double>` never ends
define <2 x double> @mve_double_minimum_hang(<2 x double> %a, <2 x double> %b) {
  %v0 = call <2 x double> @llvm.minimum.v2f64(<2 x double> %a, <2 x double> %b)
  ret <2 x double> %v0
}

declare <2 x double> @llvm.minimum.v2f64(<2 x double>, <2 x double>)
