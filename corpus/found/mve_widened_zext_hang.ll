; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 13 14 15 16 19 22
; good:
; kind: hang
; why: Combining a `zext` of a shuffle to five lanes never ends
define <5 x i32> @mve_widened_zext_hang(<2 x i16> %a) {
  %v0 = shufflevector <2 x i16> %a, <2 x i16> poison, <5 x i32> <i32 poison, i32 poison, i32 poison, i32 0, i32 poison>
  %v1 = zext <5 x i16> %v0 to <5 x i32>
  ret <5 x i32> %v1
}
