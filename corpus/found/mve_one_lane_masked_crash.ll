; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 13 14 15 16 19 22
; good:
; kind: crash
; why: A masked load or store of one lane cannot be scalarized
define void @mve_one_lane_masked_crash(<1 x i8> %a, ptr %b, <1 x i1> %c) {
  call void @llvm.masked.store.v1i8.p0(<1 x i8> %a, ptr %b, i32 1, <1 x i1> %c)
  ret void
}

declare void @llvm.masked.store.v1i8.p0(<1 x i8>, ptr, i32, <1 x i1>)
