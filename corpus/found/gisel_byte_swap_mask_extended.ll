; run: llc -O0 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -global-isel -global-isel-abort=0
; bad: 19 22
; good: 14 15 16
; kind: wrong-value
; why: The mask `0xff000000` of an expanded `bswap i64` is sign-extended
; input: 0x807060504030201
; expect: 0x102030405060708
; passes: llc-16 -O0 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v -global-isel -global-isel-abort=0
define i64 @gisel_byte_swap_mask_extended(i64 %a) {
  %v0 = call i64 @llvm.bswap.i64(i64 %a)
  ret i64 %v0
}

declare i64 @llvm.bswap.i64(i64)
