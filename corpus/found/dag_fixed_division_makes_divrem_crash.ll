; run: llc -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
; bad: 16 19 22
; good:
; kind: crash
; why: Expanding `sdiv.fix.sat` makes an `sdivrem` that LoongArch cannot select
define i16 @dag_fixed_division_makes_divrem_crash(i16 %a, i16 %b) {
  %v0 = call i16 @llvm.sdiv.fix.sat.i16(i16 %a, i16 %b, i32 8)
  ret i16 %v0
}

declare i16 @llvm.sdiv.fix.sat.i16(i16, i16, i32)
