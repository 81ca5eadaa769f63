; run: opt -passes=simplifycfg
; bad: 13 14 15 16 19 22
; good:
; kind: more-poison
; why: An undef arm of a `phi` is merged with a value that may be poison
; needs: undef
define i8 @cfg_undef_arm_becomes_poison(i8 %a, i8 %b, i32 %c) {
bb0:
  switch i32 %c, label %bb3 [
    i32 0, label %bb1
    i32 1, label %bb2
  ]
bb1:
  br label %bb3
bb2:
  br label %bb3
bb3:
  %v0 = phi i8 [ undef, %bb1 ], [ %a, %bb2 ], [ %b, %bb0 ]
  ret i8 %v0
}
