; run: llc -O2 -mtriple=aarch64_be-linux-gnu
; bad: 22
; good:
; kind: crash
; why: A lane of a `<8 x i1>` that is passed on the stack leaves a store that cannot be selected
target datalayout = "E"

define <2 x i1> @a64be_bool_store_crash(<8 x i64> %a, <8 x i64> %b, <8 x i1> %c, <2 x i1> %d) {
  %v0 = shufflevector <8 x i1> %c, <8 x i1> poison, <2 x i32> <i32 0, i32 poison>
  %v1 = select <2 x i1> %d, <2 x i1> %v0, <2 x i1> zeroinitializer
  ret <2 x i1> %v1
}
