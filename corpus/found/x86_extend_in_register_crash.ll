; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=skylake-avx512
; bad: 19 22
; good: 13 14 15 16
; kind: crash
; why: A widening multiply of float bits leaves an extension that cannot be selected
define <2 x i64> @x86_extend_in_register_crash(<8 x float> %a, <8 x i32> %b) {
  %v0 = bitcast <8 x float> %a to <8 x i32>
  %v1 = zext <8 x i32> %v0 to <8 x i64>
  %v2 = zext <8 x i32> %b to <8 x i64>
  %v3 = mul <8 x i64> %v1, %v2
  %v4 = shufflevector <8 x i64> %v3, <8 x i64> poison, <2 x i32> <i32 2, i32 1>
  ret <2 x i64> %v4
}
