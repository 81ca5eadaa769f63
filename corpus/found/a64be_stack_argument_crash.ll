; run: llc -O2 -mtriple=aarch64_be-linux-gnu
; bad: 13 14 15 16 19 22
; good:
; kind: crash
; why: A `<3 x i32>` that is passed on the stack leaves a truncation that cannot be selected
target datalayout = "E"

define <2 x i32> @a64be_stack_argument_crash(<16 x i32> %a, <16 x i32> %b, <16 x i32> %c, <3 x i32> %d) {
  %v0 = shufflevector <3 x i32> %d, <3 x i32> poison, <2 x i32> <i32 poison, i32 1>
  ret <2 x i32> %v0
}
