; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A volatile load whose value is changed and stored again is narrowed to one byte
; unseen: the program does not watch accesses
define void @dag_volatile_load_narrowed(ptr %a) {
  %v0 = load volatile i64, ptr %a, align 1
  %v1 = or i64 %v0, 1
  store i64 %v1, ptr %a, align 1
  ret void
}
