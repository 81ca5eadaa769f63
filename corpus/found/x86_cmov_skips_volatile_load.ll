; run: llc -mtriple=x86_64-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A volatile load is folded into a `cmov`, which then becomes a branch around the load
; unseen: the program does not watch accesses
define i32 @x86_cmov_skips_volatile_load(i1 %c, i32 %a, ptr %p) {
  %x = load volatile i32, ptr %p
  %r = select i1 %c, i32 %a, i32 %x
  ret i32 %r
}
