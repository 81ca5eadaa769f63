; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=znver5
; bad: 22
; good:
; kind: new-ub
; why: A masked store of one truncated lane stores the whole lane
; input: <0x0201, 0>; i8 <9>
; expect: %b = <1>
; passes: llc -O0
define void @x86_truncating_masked_store_of_one_lane(<2 x i64> %a, ptr %b) {
  %v0 = trunc <2 x i64> %a to <2 x i8>
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v0, ptr %b, i32 1, <2 x i1> <i1 true, i1 false>)
  ret void
}

declare void @llvm.masked.store.v2i8.p0(<2 x i8>, ptr, i32, <2 x i1>)
