; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: The signed minimum of 0, -1 and undef is folded to 0
; needs: undef
; expect: -1 or -2
; passes: llc-19 -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
define i2 @dag_minimum_of_undef_lane() {
  %v0 = call i2 @llvm.vector.reduce.smin.v3i2(<3 x i2> <i2 0, i2 -1, i2 undef>)
  ret i2 %v0
}

declare i2 @llvm.vector.reduce.smin.v3i2(<3 x i2>)
