; run: opt -passes=slp-vectorizer -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 14 15 16 19
; kind: more-poison
; why: `sub nuw x, 1` becomes a lane of `add nuw` with -1
; upstream: https://github.com/llvm/llvm-project/issues/209023
define void @slp_rewritten_lane_keeps_flags(i16 %a, i16 %b, ptr %c, i16 %d, i16 %e) {
  %v0 = add nuw i16 %a, 0
  %v1 = add i16 %v0, %b
  %v2 = call i16 @llvm.bitreverse.i16(i16 %v1)
  store i16 %v2, ptr %c, align 2
  %v3 = sub nuw i16 %d, 1
  %v4 = add i16 %v3, %e
  %v5 = call i16 @llvm.bitreverse.i16(i16 %v4)
  %at14.0 = getelementptr i8, ptr %c, i64 2
  store i16 %v5, ptr %at14.0, align 2
  ret void
}

declare i16 @llvm.bitreverse.i16(i16)
