; run: llc -O2 -mtriple=aarch64_be-linux-gnu
; bad: 19 22
; good: 13 14 15 16
; kind: wrong-value
; why: A permute by variable indices of `<2 x i8>` becomes a `tbl` of its lanes as they lie widened in a register
; needs: poison
; input: <1, 2, 3, 4, 5, 6, 7, 8>; <9, 10>
; expect: <10>
; passes: llc-16 -O2 -mtriple=aarch64_be-linux-gnu
target datalayout = "E"

define <8 x i8> @a64_table_of_promoted_lanes(<8 x i8> %a, <2 x i8> %b) {
  %v0 = extractelement <8 x i8> %a, i32 0
  %v1 = extractelement <2 x i8> %b, i8 %v0
  %v2 = insertelement <8 x i8> poison, i8 %v1, i32 0
  %v3 = extractelement <8 x i8> %a, i32 1
  %v4 = extractelement <2 x i8> %b, i8 %v3
  %v5 = insertelement <8 x i8> %v2, i8 %v4, i32 1
  %v6 = extractelement <8 x i8> %a, i32 2
  %v7 = extractelement <2 x i8> %b, i8 %v6
  %v8 = insertelement <8 x i8> %v5, i8 %v7, i32 2
  %v9 = extractelement <8 x i8> %a, i32 3
  %v10 = extractelement <2 x i8> %b, i8 %v9
  %v11 = insertelement <8 x i8> %v8, i8 %v10, i32 3
  %v12 = extractelement <8 x i8> %a, i32 4
  %v13 = extractelement <2 x i8> %b, i8 %v12
  %v14 = insertelement <8 x i8> %v11, i8 %v13, i32 4
  %v15 = extractelement <8 x i8> %a, i32 5
  %v16 = extractelement <2 x i8> %b, i8 %v15
  %v17 = insertelement <8 x i8> %v14, i8 %v16, i32 5
  %v18 = extractelement <8 x i8> %a, i32 6
  %v19 = extractelement <2 x i8> %b, i8 %v18
  %v20 = insertelement <8 x i8> %v17, i8 %v19, i32 6
  %v21 = extractelement <8 x i8> %a, i32 7
  %v22 = extractelement <2 x i8> %b, i8 %v21
  %v23 = insertelement <8 x i8> %v20, i8 %v22, i32 7
  ret <8 x i8> %v23
}
