; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr8
; bad: 15 16 19 22
; good: 13 14
; kind: crash
; why: Combining a shuffle of `<3 x half>` with zeros puts uninitialized memory in its mask, and mostly crashes
; erratic: The memory differs from run to run, and about one run in twenty survives. Valgrind shows the read
define <3 x float> @ppc_half_shuffle_crash(<3 x half> %a) {
  %v0 = shufflevector <3 x half> %a, <3 x half> poison, <3 x i32> <i32 poison, i32 1, i32 0>
  %v1 = shufflevector <3 x half> %v0, <3 x half> zeroinitializer, <3 x i32> <i32 3, i32 1, i32 5>
  %v2 = fpext <3 x half> %v1 to <3 x float>
  ret <3 x float> %v2
}
