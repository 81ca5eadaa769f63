; run: llc -O2 -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `sitofp` of an `i8` that comes from a vector converts it as unsigned
; input: <254, 253>
; expect: -5.0
; passes: llc -O0 -mtriple=powerpc64le-linux-gnu -mcpu=pwr10
define float @ppc_sitofp_of_byte_unsigned(<2 x i8> %a) {
  %v0 = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %a)
  %v1 = sitofp i8 %v0 to float
  ret float %v1
}

declare i8 @llvm.vector.reduce.add.v2i8(<2 x i8>)
