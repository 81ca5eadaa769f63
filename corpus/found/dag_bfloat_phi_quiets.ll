; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 19 22
; good:
; kind: wrong-value
; why: A `bfloat` crosses blocks as a `float`, and narrowing it again quiets it
; needs: NaN bits
; input: 0x7fb9; 0x7f93; 1
; expect: 0x7f93
; passes: llc -O2 -mtriple=aarch64-linux-gnu
define bfloat @dag_bfloat_phi_quiets(bfloat %a, bfloat %b, i1 %c) {
bb0:
  br i1 %c, label %bb2, label %bb1
bb1:
  br label %bb2
bb2:
  %v0 = phi bfloat [ %a, %bb1 ], [ %b, %bb0 ]
  ret bfloat %v0
}
