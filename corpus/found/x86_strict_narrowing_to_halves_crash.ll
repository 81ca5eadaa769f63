; run: llc -O0 -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; bad: 15 16 19 22
; good: 13 14
; kind: crash
; why: With AVX-512, a constrained `fptrunc` of `<32 x float>` to `half` crashes the selector
define void @x86_strict_narrowing_to_halves_crash(<32 x float> %a) strictfp {
  %v0 = call <32 x half> @llvm.experimental.constrained.fptrunc.v32f16.v32f32(<32 x float> %a, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}

declare <32 x half> @llvm.experimental.constrained.fptrunc.v32f16.v32f32(<32 x float>, metadata, metadata)
