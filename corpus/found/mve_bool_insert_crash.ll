; run: llc -O2 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp
; bad: 14 15 16 19 22
; good:
; kind: crash
; why: Widening a `<5 x i1>` leaves an `insert_subvector` that cannot be selected
define <5 x i1> @mve_bool_insert_crash(<5 x i8> %a, <5 x i8> %b, <3 x i64> %c, i64 %d) {
bb0:
  %v0 = icmp eq <5 x i8> %a, %b
  %v1 = trunc <3 x i64> %c to <3 x i1>
  %v2 = extractelement <3 x i1> %v1, i32 0
  %v3 = insertelement <5 x i1> %v0, i1 %v2, i32 0
  %v4 = insertelement <5 x i1> %v3, i1 false, i32 1
  br label %bb1
bb1:
  %v5 = phi i64 [ 0, %bb0 ], [ %v6, %bb1 ]
  %v6 = add i64 %d, 1
  %v7 = icmp eq i64 %v5, 1
  br i1 %v7, label %bb1, label %bb2
bb2:
  ret <5 x i1> %v4
}
