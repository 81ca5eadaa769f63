; run: llc -mtriple=aarch64-linux-gnu -mattr=+complxnum,+neon
; bad: 19 22
; good: 13 14 15 16
; kind: crash
; why: A `<2 x i8>` that is loaded and cast to `<1 x half>` leaves a load that cannot be selected
define <1 x i8> @a64_one_half_load_crash(ptr %a) {
  %v0 = load <2 x i8>, ptr %a, align 2
  %v1 = bitcast <2 x i8> %v0 to <1 x half>
  %v2 = call <1 x i8> @llvm.fptoui.sat.v1i8.v1f16(<1 x half> %v1)
  ret <1 x i8> %v2
}

declare <1 x i8> @llvm.fptoui.sat.v1i8.v1f16(<1 x half>)
