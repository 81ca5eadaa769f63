; run: llc -O2 -mtriple=armv7a-linux-gnueabihf -mattr=+neon
; bad: 19 22
; good:
; kind: crash
; why: `vector.reduce.fmaximum` of `<2 x double>` leaves a comparison that cannot be selected
; upstream: https://github.com/llvm/llvm-project/issues/140445
define double @arm_maximum_reduction_crash(<2 x double> %a) {
  %v0 = call double @llvm.vector.reduce.fmaximum.v2f64(<2 x double> %a)
  ret double %v0
}

declare double @llvm.vector.reduce.fmaximum.v2f64(<2 x double>)
