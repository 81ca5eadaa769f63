; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 14 15 16 19 22
; good: 13
; kind: wrong-value
; why: `vector.splice(a, poison, -1)` becomes `a`, not its last lane
; needs: poison
; input: <1, 0>
; expect: <0, _>
; passes: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
define <vscale x 2 x i8> @sve_splice_with_poison(<vscale x 2 x i8> %a) {
  %v0 = call <vscale x 2 x i8> @llvm.experimental.vector.splice.nxv2i8(<vscale x 2 x i8> %a, <vscale x 2 x i8> poison, i32 -1)
  ret <vscale x 2 x i8> %v0
}

declare <vscale x 2 x i8> @llvm.experimental.vector.splice.nxv2i8(<vscale x 2 x i8>, <vscale x 2 x i8>, i32)
