; run: llc -O2 -mtriple=armv7a-linux-gnueabihf -mattr=+neon
; bad: 13 14 15 16 19 22
; good:
; kind: crash
; why: A store of a shuffle whose mask is all poison is taken for an interleaved one, and leaves invalid IR
; needs: poison
define void @arm_poison_interleaved_store_crash(<4 x i32> %a, ptr %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> poison, <16 x i32> <i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  store <16 x i32> %v0, ptr %b, align 64
  ret void
}
