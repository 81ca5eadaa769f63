; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr8
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: Floats are put into a vector by `xvcvdpsp`, which quiets them
; needs: NaN bits
; input: 0xffbdd098
; expect: <0xffbdd098, 0.0, 0.0, 0.0>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define <4 x float> @ppc_build_vector_quiets(float %a) {
  %v0 = insertelement <4 x float> zeroinitializer, float %a, i32 0
  ret <4 x float> %v0
}
