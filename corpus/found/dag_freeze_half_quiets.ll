; run: llc -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
; bad: 22
; good:
; kind: wrong-value
; why: `freeze` of a loaded `half` goes through `float`, which quiets it
; needs: NaN bits
; input: i16 <0x7c39>; i16 <0>
; expect: %b = <0x7c39>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define void @dag_freeze_half_quiets(ptr %a, ptr %b) {
  %v0 = load half, ptr %a, align 2
  %v1 = bitcast half %v0 to i16
  %v2 = freeze i16 %v1
  store i16 %v2, ptr %b, align 2
  ret void
}
