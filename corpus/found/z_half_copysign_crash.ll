; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z17
; bad: 22
; good:
; kind: crash
; why: A `copysign` of `half` lanes whose sign is narrowed from `float` crashes
target datalayout = "E"

define <2 x half> @z_half_copysign_crash(<2 x float> %a, <2 x half> %b) {
  %v0 = fptrunc <2 x float> %a to <2 x half>
  %v1 = call <2 x half> @llvm.copysign.v2f16(<2 x half> %b, <2 x half> %v0)
  ret <2 x half> %v1
}

declare <2 x half> @llvm.copysign.v2f16(<2 x half>, <2 x half>)
