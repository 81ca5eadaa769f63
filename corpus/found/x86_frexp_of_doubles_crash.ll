; run: llc -O2 -mtriple=x86_64-linux-gnu -mcpu=x86-64
; bad: 22
; good: 13 14 15 16
; kind: crash
; why: `frexp` of `<4 x double>` with only its exponents used crashes as registers are coalesced
define <4 x i32> @x86_frexp_of_doubles_crash(<4 x double> %a) {
  %v0.all = call { <4 x double>, <4 x i32> } @llvm.frexp.v4f64.v4i32(<4 x double> %a)
  %v0 = extractvalue { <4 x double>, <4 x i32> } %v0.all, 0
  %v1 = extractvalue { <4 x double>, <4 x i32> } %v0.all, 1
  ret <4 x i32> %v1
}

declare { <4 x double>, <4 x i32> } @llvm.frexp.v4f64.v4i32(<4 x double>)
