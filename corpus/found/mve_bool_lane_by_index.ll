; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 14 15 16 19 22
; good: 13
; kind: wrong-value
; why: A lane of `<2 x i1>` at a variable index is read from the packed byte on the stack, and is always lane 0
; input: <1, 1>; <1, 17>; 1
; expect: 0
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define i1 @mve_bool_lane_by_index(<2 x i8> %a, <2 x i8> %b, i32 %c) {
  %v0 = icmp eq <2 x i8> %a, %b
  %v1 = extractelement <2 x i1> %v0, i32 %c
  ret i1 %v1
}
