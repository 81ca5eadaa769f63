; run: opt -passes=vector-combine -mtriple=aarch64-linux-gnu
; bad: 22
; good: 13 14 15 16 19
; kind: crash
; why: Narrowing `lshr (zext x), 0` crashes in `copyMetadata`
; upstream: https://github.com/llvm/llvm-project/issues/225272
define <2 x i16> @vc_narrowed_shift_crash(<2 x i8> %a, <2 x i8> %b) {
  %v0 = zext <2 x i8> %a to <2 x i16>
  %v1 = zext <2 x i8> %b to <2 x i16>
  %v2 = lshr <2 x i16> %v1, zeroinitializer
  %v3 = add <2 x i16> %v2, %v0
  ret <2 x i16> %v3
}
