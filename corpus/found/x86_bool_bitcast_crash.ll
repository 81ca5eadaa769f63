; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; bad: 22
; good: 13 14 15 16 19
; kind: crash
; why: `bitcast <1 x i1> to i1` cannot be selected
define i1 @x86_bool_bitcast_crash(<1 x i1> %a) {
  %v0 = bitcast <1 x i1> %a to i1
  ret i1 %v0
}
