; run: llc -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx
; bad: 19 22
; good: 16
; kind: wrong-value
; why: `i64` lanes are converted to `float` by way of `double`, which rounds twice
; upstream: https://github.com/llvm/llvm-project/pull/207107
; input: <0x7fffff8000000000, 0x8000017fffffffff>
; expect: <9.2233715e18, 9.223373e18>
; passes: llc -O2 -mtriple=x86_64-linux-gnu
define <2 x float> @la_i64_to_float_rounds_twice(<2 x i64> %a) {
  %v0 = uitofp <2 x i64> %a to <2 x float>
  ret <2 x float> %v0
}
