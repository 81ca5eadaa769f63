; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 14 15 16 19 22
; good: 13
; kind: crash
; why: A fixed-point division of `<4 x i31>` leaves a select that cannot be selected
; needs: odd widths
define <4 x i31> @mve_fixed_division_select_crash(<4 x i31> %a, <4 x i31> %b) {
  %v0 = call <4 x i31> @llvm.sdiv.fix.v4i31(<4 x i31> %a, <4 x i31> %b, i32 30)
  ret <4 x i31> %v0
}

declare <4 x i31> @llvm.sdiv.fix.v4i31(<4 x i31>, <4 x i31>, i32)
