; run: llc -O2 -mtriple=powerpc64-linux-musl -target-abi=elfv2 -mcpu=pwr9
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `sitofp <2 x i8>` on big-endian takes its lanes from the places of `i16` lanes
; input: <1, 2>
; expect: <1.0, 2.0>
; passes: llc -O0 -mtriple=aarch64_be-linux-gnu
target datalayout = "E"

define <2 x float> @ppc_sitofp_bytes_as_halves(<2 x i8> %a) {
  %v0 = sitofp <2 x i8> %a to <2 x float>
  ret <2 x float> %v0
}
