; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: The bits of a `<16 x i1>` that are inserted as lane 0 arrive in another lane
; input: <0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1>
; expect: <0xaaaa>
; passes: llc -O0
define <16 x i16> @ppc_mask_bits_into_wrong_lane(<16 x i1> %a) {
  %v0 = bitcast <16 x i1> %a to i16
  %v1 = insertelement <16 x i16> poison, i16 %v0, i32 0
  ret <16 x i16> %v1
}
