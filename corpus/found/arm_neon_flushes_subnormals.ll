; run: llc -O2 -mtriple=armv7a-linux-gnueabihf -mattr=+neon
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `fadd <2 x float>` is done by NEON, which flushes subnormals to zero
; upstream: https://github.com/rust-lang/rust/issues/129853
; input: <1024.0, -9.01044e-39>; <1.1754944e-38, -1e-45>
; expect: <1024.0, -9.010442e-39>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define <2 x float> @arm_neon_flushes_subnormals(<2 x float> %a, <2 x float> %b) {
  %v0 = fadd <2 x float> %a, %b
  ret <2 x float> %v0
}
