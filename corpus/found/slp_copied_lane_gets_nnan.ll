; run: opt -passes=slp-vectorizer -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 13 14 15 16 19
; kind: more-poison
; why: A lane that was only copied goes through `fdiv nnan`, so a NaN becomes poison
define <4 x float> @slp_copied_lane_gets_nnan(float %a, float %b, float %c, float %d, float %e, float %f, float %g) {
  %v0 = fdiv nnan float %a, %b
  %v1 = fdiv nnan float %c, %d
  %v2 = fdiv nnan float %e, %f
  %v3 = insertelement <4 x float> poison, float %v0, i32 0
  %v4 = insertelement <4 x float> %v3, float %v1, i32 1
  %v5 = insertelement <4 x float> %v4, float %g, i32 2
  %v6 = insertelement <4 x float> %v5, float %v2, i32 3
  ret <4 x float> %v6
}
