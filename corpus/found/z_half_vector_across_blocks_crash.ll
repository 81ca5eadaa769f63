; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z15
; bad: 22
; good:
; kind: crash
; why: Copying a `<5 x half>` from one block to another crashes
target datalayout = "E"

define <5 x half> @z_half_vector_across_blocks_crash(<5 x half> %a, ptr %b, <5 x i1> %c) {
  %v0 = fneg <5 x half> %a
  %v1 = call <5 x half> @llvm.masked.load.v5f16.p0(ptr %b, i32 1, <5 x i1> %c, <5 x half> %v0)
  ret <5 x half> %v1
}

declare <5 x half> @llvm.masked.load.v5f16.p0(ptr, i32, <5 x i1>, <5 x half>)
