; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `sitofp (fptoui x to i8)` stays in float registers, and never takes the byte as signed
; input: 128.0
; expect: -128.0
; passes: llc -O0 -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
define float @ppc_round_trip_loses_sign(double %a) {
  %v0 = fptoui double %a to i8
  %v1 = sitofp i8 %v0 to float
  ret float %v1
}
