; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 13 14 15 16 19
; kind: wrong-value
; why: A high multiply shifted by 17 becomes `vpmulhw` and a logical shift, which loses the sign
; upstream: https://github.com/llvm/llvm-project/pull/219996
; input: <0xfdfe, 0xfbfc>
; expect: <0xffff, 0xffff>
; passes: llc-19 -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell
define <2 x i16> @x86_pmulh_long_shift(<2 x i16> %a) {
  %v0 = sext <2 x i16> %a to <2 x i64>
  %v1 = mul <2 x i64> %v0, <i64 1, i64 1>
  %v2 = lshr <2 x i64> %v1, <i64 17, i64 17>
  %v3 = trunc <2 x i64> %v2 to <2 x i16>
  ret <2 x i16> %v3
}
