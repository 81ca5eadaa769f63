; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 19 22
; good:
; kind: wrong-value
; why: `cttz.elts` of a fixed mask with no lane set counts on to the end of the register
; upstream: https://github.com/llvm/llvm-project/issues/178644
; input: <0, 0>
; expect: 2
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define i32 @sve_cttz_elts_past_the_end(<2 x i1> %a) {
  %v0 = call i32 @llvm.experimental.cttz.elts.i32.v2i1(<2 x i1> %a, i1 false)
  ret i32 %v0
}

declare i32 @llvm.experimental.cttz.elts.i32.v2i1(<2 x i1>, i1)
