; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr8
; bad: 19 22
; good:
; kind: crash
; why: `vector.compress` of floats over zeros leaves a constant that cannot be selected
define <2 x float> @dag_compress_zero_passthru_crash(<2 x float> %a, <2 x i1> %b) {
  %v0 = call <2 x float> @llvm.experimental.vector.compress.v2f32(<2 x float> %a, <2 x i1> %b, <2 x float> zeroinitializer)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.experimental.vector.compress.v2f32(<2 x float>, <2 x i1>, <2 x float>)
