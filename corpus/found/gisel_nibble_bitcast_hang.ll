; run: llc -O2 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=0
; bad: 19 22
; good: 13 14 15 16
; kind: hang
; why: Legalizing `bitcast <8 x i8> to <16 x i4>` never ends
; needs: odd widths
define <16 x i4> @gisel_nibble_bitcast_hang(<8 x i8> %a) {
  %v0 = bitcast <8 x i8> %a to <16 x i4>
  ret <16 x i4> %v0
}
