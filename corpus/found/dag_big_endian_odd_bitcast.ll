; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z15
; bad: 19 22
; good:
; kind: wrong-value
; why: On big-endian targets `bitcast i3 to <3 x i1>` stores four bytes and loads the first
; needs: odd widths
; input: 7
; expect: <1, 1, 1>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
target datalayout = "E"

define <3 x i1> @dag_big_endian_odd_bitcast(i3 %a) {
  %v0 = bitcast i3 %a to <3 x i1>
  ret <3 x i1> %v0
}
