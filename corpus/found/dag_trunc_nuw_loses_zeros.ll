; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 19
; kind: wrong-value
; why: A `trunc nuw` interleaved with zeros is dropped, so a lane that it makes poison spoils the zero beside it
; needs: poison
; input: <0x100000002, 0x300000004>
; expect: <_, 0, _, 0>
; passes: llc-19 -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
define <4 x i32> @dag_trunc_nuw_loses_zeros(<2 x i64> %a) {
  %v0 = trunc nuw <2 x i64> %a to <2 x i32>
  %v1 = shufflevector <2 x i32> %v0, <2 x i32> zeroinitializer, <4 x i32> <i32 0, i32 3, i32 1, i32 3>
  ret <4 x i32> %v1
}
