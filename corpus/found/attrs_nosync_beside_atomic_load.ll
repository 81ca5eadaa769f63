; run: opt -passes=function-attrs
; bad: 14 15 16 19 22
; good:
; kind: new-ub
; why: A function with a `seq_cst` load of constant memory is given `nosync`
; dispute: LangRef counts any ordered access as synchronizing, but no store can reach this one
; unseen: no store can synchronize with it
@table.d0536e1abdc669f3 = internal constant [8 x i16] [i16 0, i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7], align 16

define void @attrs_nosync_beside_atomic_load(i8 %a) {
  %v0 = getelementptr i16, ptr @table.d0536e1abdc669f3, i8 %a
  %v1 = load atomic i16, ptr %v0 seq_cst, align 2
  ret void
}
