; run: opt -passes=vector-combine -mtriple=x86_64-linux-gnu
; bad: 22
; good: 13 14 15 16 19
; kind: crash
; why: An `and` moves before a bitcast to lanes of `i126`, with a constant of the wrong type
; needs: odd widths
define <4 x i126> @vc_uneven_constant_cast_crash(<63 x i8> %a) {
  %v0 = bitcast <63 x i8> %a to <4 x i126>
  %v1 = and <4 x i126> %v0, <i126 1, i126 1, i126 1, i126 1>
  ret <4 x i126> %v1
}
