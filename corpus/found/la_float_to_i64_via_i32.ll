; run: llc -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
; bad: 19 22
; good: 16
; kind: wrong-value
; why: `fptosi <2 x float> to <2 x i64>` converts to 32 bits and extends
; upstream: https://github.com/llvm/llvm-project/issues/214605
; input: <-1.3511868, 2147484000.0>
; expect: <0xffffffffffffffff, 0x80000100>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define <2 x i64> @la_float_to_i64_via_i32(<2 x float> %a) {
  %v0 = fptosi <2 x float> %a to <2 x i64>
  ret <2 x i64> %v0
}
