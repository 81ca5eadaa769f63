; run: llc -O0 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 19 22
; good: 15 16
; kind: crash
; why: `bitcast bfloat to <16 x i1>` leaves an extension that cannot be selected
define <16 x i1> @x86_bfloat_to_bools_crash(bfloat %a) {
  %v0 = bitcast bfloat %a to <16 x i1>
  ret <16 x i1> %v0
}
