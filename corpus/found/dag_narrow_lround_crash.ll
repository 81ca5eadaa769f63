; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 13 14 15 16 19 22
; good:
; kind: crash
; why: The `i8` result of `lround` cannot be promoted
define i8 @dag_narrow_lround_crash(float %a) {
  %v0 = call i8 @llvm.lround.i8.f32(float %a)
  ret i8 %v0
}

declare i8 @llvm.lround.i8.f32(float)
