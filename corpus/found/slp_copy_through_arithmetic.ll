; run: opt -O3 -mtriple=x86_64-linux-gnu
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: A lane that was only copied goes through a vector `fadd` of -0, which quiets it
; needs: NaN bits
; input: <0x7ff0000000000001, 1.0>; 2.0
; expect: <0x7ff0000000000001, 3.0>
; passes: llc -O0
define <2 x double> @slp_copy_through_arithmetic(<4 x double> %a, double %b) {
  %v0 = extractelement <4 x double> %a, i32 0
  %v1 = extractelement <4 x double> %a, i32 1
  %v2 = fadd double %v1, %b
  %v3 = insertelement <2 x double> poison, double %v0, i32 0
  %v4 = insertelement <2 x double> %v3, double %v2, i32 1
  ret <2 x double> %v4
}
