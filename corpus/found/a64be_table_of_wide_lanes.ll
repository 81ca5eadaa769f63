; run: llc -O2 -mtriple=aarch64_be-linux-gnu
; bad: 15 16 19 22
; good: 13 14
; kind: wrong-value
; why: A shuffle of three sources becomes a `tbl` whose indices are those of little-endian lanes
; input: <1, 2>; <3, 4>; <5, 6>
; expect: <_, _, _, 6, _, _, _, 4>
; passes: llc-14 -O2 -mtriple=aarch64_be-linux-gnu
target datalayout = "E"

define <8 x i8> @a64be_table_of_wide_lanes(<2 x i8> %a, <2 x i8> %b, <2 x i8> %c) {
  %v0 = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 0, i32 3>
  %v1 = shufflevector <2 x i8> %c, <2 x i8> %v0, <8 x i32> <i32 poison, i32 poison, i32 poison, i32 1, i32 poison, i32 poison, i32 poison, i32 3>
  ret <8 x i8> %v1
}
