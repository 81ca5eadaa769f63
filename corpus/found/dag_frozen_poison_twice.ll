; run: llc -O2 -mtriple=aarch64-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: Two uses of one freeze poison read different values
define i8 @dag_frozen_poison_twice(i8 %a) {
  %v0 = freeze i8 poison
  %v1 = add i8 %a, %v0
  %v2 = add i8 %v1, %v0
  ret i8 %v2
}
