; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; bad: 22
; good:
; kind: crash
; why: A constrained conversion of `half` to an integer leaves an extension that cannot be selected
define void @ppc_strict_half_extension_crash(<32 x half> %a) strictfp {
  %v0 = call <32 x i8> @llvm.experimental.constrained.fptosi.v32i8.v32f16(<32 x half> %a, metadata !"fpexcept.strict") strictfp
  ret void
}

declare <32 x i8> @llvm.experimental.constrained.fptosi.v32i8.v32f16(<32 x half>, metadata)
