; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v,+zvbb,+zbb,+zvfh,+zfh,+zvl256b
; bad: 19 22
; good:
; kind: wrong-value
; why: Two arguments on the stack are taken to have one address, and become a load with a stride of zero
; vector-bits: 256
; input: 1; 0x5040302; 0x9080706; 0xd0c0b0a; 14; 0x161514131211100f; 23; 0x1b1a1918; 28; 29
; expect: <28, 29>
; passes: llc -O0 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v,+zvbb,+zbb,+zvfh,+zfh,+zvl256b
define <2 x i8> @rvv_stack_arguments_get_no_stride(i8 %a, i32 %b, i32 %c, i32 %d, i8 %e, i64 %f, i8 %g, i32 %h, i8 %i, i8 %j) {
  %v0 = bitcast i8 %i to <1 x i8>
  %v1 = bitcast i8 %j to <1 x i8>
  %v2 = shufflevector <1 x i8> %v0, <1 x i8> %v1, <2 x i32> <i32 0, i32 1>
  ret <2 x i8> %v2
}
