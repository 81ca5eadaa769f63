; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+fullfp16,+dotprod,+bf16,+i8mm -global-isel -global-isel-abort=0
; bad: 19 22
; good: 13 14 15 16
; kind: crash
; why: A `<2 x i8>` that is truncated and cast to `half` crashes for want of a register class
define half @gisel_truncated_pair_to_half_crash(<2 x i64> %a) {
  %v0 = trunc <2 x i64> %a to <2 x i8>
  %v1 = bitcast <2 x i8> %v0 to half
  ret half %v1
}
