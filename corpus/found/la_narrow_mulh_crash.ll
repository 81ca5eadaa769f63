; run: llc -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
; bad: 22
; good: 16 19
; kind: crash
; why: The high half of a product of `<2 x i8>` cannot be promoted
define i8 @la_narrow_mulh_crash(<2 x i8> %a) {
  %v0 = zext <2 x i8> %a to <2 x i16>
  %v1 = mul <2 x i16> %v0, <i16 2, i16 2>
  %v2 = lshr <2 x i16> %v1, <i16 8, i16 8>
  %v3 = trunc <2 x i16> %v2 to <2 x i8>
  %v4 = extractelement <2 x i8> %v3, i32 0
  ret i8 %v4
}
