; run: llc -O2 -mtriple=aarch64-linux-gnu -mcpu=neoverse-v1 -aarch64-sve-vector-bits-min=256
; bad: 14 15 16 19 22
; good: 13
; kind: crash
; why: With fixed-length SVE, `fptrunc` of `<9 x double>` leaves a truncation that cannot be selected
define <9 x float> @sve_fixed_narrowing_crash(<9 x double> %a) {
  %v0 = fptrunc <9 x double> %a to <9 x float>
  ret <9 x float> %v0
}
