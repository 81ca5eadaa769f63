; run: opt -passes=instcombine -mtriple=aarch64-linux-gnu -mattr=+sve
; bad: 22
; good: 19
; kind: wrong-value
; why: `eorv` with every lane on is folded to zero
; upstream: https://github.com/llvm/llvm-project/issues/203921
; input: 1
; expect: 1
; passes: opt-19 -passes=instcombine -mtriple=aarch64-linux-gnu -mattr=+sve
define i32 @ic_sve_xor_of_all_lanes(i32 %a) {
  %v0 = insertelement <vscale x 4 x i32> zeroinitializer, i32 %a, i32 3
  %v1 = call i32 @llvm.aarch64.sve.eorv.nxv4i32(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %v0)
  ret i32 %v1
}
