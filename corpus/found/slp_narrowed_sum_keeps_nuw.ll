; run: opt -passes=slp-vectorizer -mtriple=x86_64-linux-gnu -mcpu=haswell -slp-threshold=-100
; bad: 19 22
; good: 13 14 15 16
; kind: more-poison
; why: A sum whose bits are not demanded is narrowed with its `nuw`
define i16 @slp_narrowed_sum_keeps_nuw(ptr %a, ptr %b) {
  %at2.0 = getelementptr i8, ptr %a, i64 1
  %v0 = load i8, ptr %at2.0, align 1
  %v1 = sext i8 %v0 to i16
  %at4.0 = getelementptr i8, ptr %b, i64 1
  %v2 = load i8, ptr %at4.0, align 1
  %v3 = zext i8 %v2 to i16
  %v4 = add nuw i16 %v1, %v3
  %v5 = and i16 %v4, 0
  ret i16 %v5
}
