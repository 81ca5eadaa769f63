; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 15
; kind: crash
; why: A saturating fixed-point division of `i64` needs one of `i256`, for which there is no routine
define i64 @dag_fixed_division_of_i64_crash(i64 %a, i64 %b) {
  %v0 = call i64 @llvm.udiv.fix.sat.i64(i64 %a, i64 %b, i32 64)
  ret i64 %v0
}

declare i64 @llvm.udiv.fix.sat.i64(i64, i64, i32)
