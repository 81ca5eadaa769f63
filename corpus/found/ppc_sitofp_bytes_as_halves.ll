; run: llc -O2 -mtriple=powerpc64-linux-musl -target-abi=elfv2 -mcpu=pwr9
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: A byte lane converted by `sitofp` on big-endian is taken and extended as if it were an `i16` lane
; input: <1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16>
; expect: 2.0
; passes: llc -O0 -mtriple=powerpc64-linux-musl -target-abi=elfv2 -mcpu=pwr9
define double @ppc_sitofp_bytes_as_halves(<16 x i8> %a) {
  %v0 = extractelement <16 x i8> %a, i32 1
  %v1 = sitofp i8 %v0 to double
  ret double %v1
}
