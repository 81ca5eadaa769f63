; run: llc -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
; bad: 22
; good: 16 19
; kind: wrong-value
; why: `fptoui.sat` clamps with a maximum and a minimum, which give the upper bound for a signalling NaN
; needs: NaN bits
; upstream: https://github.com/llvm/llvm-project/issues/179221 https://github.com/llvm/llvm-project/pull/180178
; input: 0xffbdd098
; expect: 0
; passes: llc-19 -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
define i8 @dag_saturate_signalling_nan(float %a) {
  %v0 = call i8 @llvm.fptoui.sat.i8.f32(float %a)
  ret i8 %v0
}

declare i8 @llvm.fptoui.sat.i8.f32(float)
