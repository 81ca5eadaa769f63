; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 13 14 15 16 19 22
; good:
; kind: crash
; why: Combining an extract at a variable index from a truncated `<8 x i32>` crashes
define i16 @mve_extract_of_trunc_crash(<8 x i32> %a, i16 %b) {
  %v0 = trunc <8 x i32> %a to <8 x i16>
  %v1 = extractelement <8 x i16> %v0, i16 %b
  ret i16 %v1
}
