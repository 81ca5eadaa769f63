; run: opt -O2 -mtriple=x86_64-linux-gnu
; bad: 22
; good: 13 14 15 16 19
; kind: more-poison
; why: A bitwise blend becomes a select on wider lanes, so one poison lane spoils its neighbour
define <4 x i8> @ic_bit_select_spreads_poison(<2 x i1> %a, <4 x i8> %b, <4 x i8> %c) {
  %v0 = sext <2 x i1> %a to <2 x i16>
  %v1 = bitcast <2 x i16> %v0 to <4 x i8>
  %v2 = xor <4 x i8> %v1, <i8 -1, i8 -1, i8 -1, i8 -1>
  %v3 = and <4 x i8> %v2, %b
  %v4 = and <4 x i8> %c, %v1
  %v5 = or <4 x i8> %v3, %v4
  ret <4 x i8> %v5
}
