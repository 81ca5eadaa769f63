; run: llc -O2 -mtriple=riscv32-linux-gnu -mattr=+m,+f,+d,+v
; bad: 22
; good: 19
; kind: crash
; why: `lrint` from `float` to `i8` lanes leaves a conversion that cannot be selected
define <2 x i8> @rvv_narrow_lrint_crash(<2 x float> %a) {
  %v0 = call <2 x i8> @llvm.lrint.v2i8.v2f32(<2 x float> %a)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.lrint.v2i8.v2f32(<2 x float>)
