; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell -global-isel -global-isel-abort=0
; bad: 19 22
; good: 13 14 15 16
; kind: hang
; why: On x86, legalizing a store of `<4 x i8>` never ends
define void @gisel_short_vector_store_hang(ptr %a) {
  store <4 x i8> zeroinitializer, ptr %a, align 4
  ret void
}
