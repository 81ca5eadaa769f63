; run: llc -O2 -mtriple=aarch64-linux-gnu -mcpu=neoverse-v1 -aarch64-sve-vector-bits-min=256
; bad: 19 22
; good:
; kind: crash
; why: With fixed-length SVE, a shuffle of two lanes of `<16 x i16>` leaves a bitcast that cannot be selected
define i16 @sve_fixed_shuffle_bitcast_crash(<2 x i16> %a, <2 x i16> %b, <2 x i16> %c, <2 x i16> %d, <16 x i16> %e, i16 %f) {
bb0:
  switch i16 %f, label %bb3 [
    i16 2, label %bb1
    i16 3, label %bb2
  ]
bb1:
  br label %bb3
bb2:
  br label %bb3
bb3:
  %v0 = phi <2 x i16> [ %a, %bb1 ], [ %b, %bb2 ], [ %c, %bb0 ]
  %v1 = shufflevector <2 x i16> %d, <2 x i16> %v0, <2 x i32> <i32 0, i32 3>
  %v2 = shufflevector <16 x i16> %e, <16 x i16> poison, <2 x i32> <i32 poison, i32 1>
  %v3 = shufflevector <2 x i16> %v1, <2 x i16> %v2, <8 x i32> <i32 poison, i32 poison, i32 poison, i32 1, i32 poison, i32 poison, i32 poison, i32 3>
  %v4 = call i16 @llvm.vector.reduce.add.v8i16(<8 x i16> %v3)
  ret i16 %v4
}

declare i16 @llvm.vector.reduce.add.v8i16(<8 x i16>)
