; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr8
; bad: 14 15 16 19 22
; good: 13
; kind: new-ub
; why: A load of six bytes becomes `lxvdsx`, which reads eight
; needs: odd widths
; input: i8 <1, 0, 0, 0, 0, 0>
; expect: <1, _>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define <2 x i43> @ppc_splat_load_too_wide(ptr %a) {
  %v0 = load i43, ptr %a, align 1
  %v1 = bitcast i43 %v0 to <1 x i43>
  %v2 = shufflevector <1 x i43> %v1, <1 x i43> poison, <2 x i32> <i32 0, i32 poison>
  ret <2 x i43> %v2
}
