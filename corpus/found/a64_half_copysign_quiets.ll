; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `copysign` of `half` is done in `float`, which quiets it
; needs: NaN bits
; input: 0xfdfe; -65408.0
; expect: 0xfdfe
; passes: llc -O0 -mtriple=aarch64-linux-gnu
define half @a64_half_copysign_quiets(half %a, half %b) {
  %v0 = call half @llvm.copysign.f16(half %a, half %b)
  ret half %v0
}

declare half @llvm.copysign.f16(half, half)
