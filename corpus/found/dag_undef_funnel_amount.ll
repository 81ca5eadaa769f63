; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=x86-64
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: The two shifts of an expanded `fshl` take different values for one undef amount
; needs: undef
; input: <1, 1>; <0x8000, 0x8000>
; expect: <1> or <3> or <6> or <12> or <24> or <48> or <96> or <192> or <384> or <768> or <1536> or <3072> or <6144> or <12288> or <24576> or <49152>
; passes: folded
define <2 x i16> @dag_undef_funnel_amount(<2 x i16> %a, <2 x i16> %b) {
  %v0 = call <2 x i16> @llvm.fshl.v2i16(<2 x i16> %a, <2 x i16> %b, <2 x i16> undef)
  ret <2 x i16> %v0
}

declare <2 x i16> @llvm.fshl.v2i16(<2 x i16>, <2 x i16>, <2 x i16>)
