; run: llc -O2 -mtriple=aarch64_be-linux-gnu
; bad: 16 19 22
; good:
; kind: crash
; why: A `<2 x i16>` or `<8 x i1>` that is passed on the stack is loaded as a `double` and truncated, which crashes the coalescer or the selector
target datalayout = "E"

define i32 @a64be_coalescer_crash(<32 x i16> %a, <32 x i16> %b, <2 x i16> %c, ptr %d, ptr %e) {
  %v0 = bitcast <2 x i16> %c to i32
  %v1 = freeze i32 %v0
  ret i32 %v1
}
