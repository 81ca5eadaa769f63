; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 14 15 16 19 22
; good:
; kind: crash
; why: No register is found for a parameter of `i1` lanes
define void @mve_bool_argument_crash(<2 x i8> %a, ptr %b, <2 x i1> %c) {
  call void @llvm.masked.compressstore.v2i8(<2 x i8> %a, ptr %b, <2 x i1> %c)
  ret void
}

declare void @llvm.masked.compressstore.v2i8(<2 x i8>, ptr, <2 x i1>)
