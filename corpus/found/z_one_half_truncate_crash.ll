; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z16
; bad: 22
; good:
; kind: crash
; why: A select on the bits of a `<1 x half>` leaves a truncation that cannot be selected
target datalayout = "E"

define half @z_one_half_truncate_crash(<1 x half> %a, <1 x half> %b, <1 x half> %c, <1 x half> %d, half %e, i1 %f) {
bb0:
  br i1 %f, label %bb1, label %bb2
bb1:
  %v0 = bitcast <1 x half> %a to <1 x i16>
  %v1 = icmp eq <1 x i16> %v0, zeroinitializer
  %v2 = select <1 x i1> %v1, <1 x half> %b, <1 x half> %c
  br label %bb2
bb2:
  %v3 = phi <1 x half> [ %v2, %bb1 ], [ %d, %bb0 ]
  %v4 = call half @llvm.vector.reduce.fadd.v1f16(half %e, <1 x half> %v3)
  ret half %v4
}

declare half @llvm.vector.reduce.fadd.v1f16(half, <1 x half>)
