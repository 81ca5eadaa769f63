; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 22
; good: 14 15 16 19
; kind: new-ub
; why: A compressing store or expanding load of three lanes is widened to a plain masked one
; upstream: https://github.com/llvm/llvm-project/issues/193277
; input: <1, 2, 3>; i8 <0, 0, 0>; <1, 0, 1>
; expect: %b = <1, 3, 0>
; passes: llc-19 -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
define void @dag_widened_compress_store(<3 x i8> %a, ptr %b, <3 x i1> %c) {
  call void @llvm.masked.compressstore.v3i8(<3 x i8> %a, ptr %b, <3 x i1> %c)
  ret void
}

declare void @llvm.masked.compressstore.v3i8(<3 x i8>, ptr, <3 x i1>)
