; run: llc -O2 -mtriple=aarch64_be-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: An atomic load of `i128` gives its halves in the wrong order
; input: i64 <1, 2>
; expect: 2
; passes: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z15
define i64 @a64be_atomic_halves_swapped(ptr %a) {
  %v0 = load atomic i128, ptr %a monotonic, align 16
  %v1 = trunc i128 %v0 to i64
  ret i64 %v1
}
