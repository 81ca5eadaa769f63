; run: llc -O2 -mtriple=x86_64-linux-gnu -global-isel -global-isel-abort=0 -relocation-model=pic
; bad: 22
; good: 14 15 16 19
; kind: new-ub
; why: On x86-64, position-independent code loads a global from the offset of its entry in the GOT
; expect: 65
; passes: llc-19 -O2 -mtriple=x86_64-linux-gnu -global-isel -global-isel-abort=0 -relocation-model=pic
@g = global i8 65
define i8 @gisel_global_loaded_from_its_table_entry() {
  %v0 = load i8, ptr @g, align 1
  ret i8 %v0
}
