; run: opt -passes=slp-vectorizer -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 14 15 16 19
; kind: wrong-value
; why: A `freeze` is kept beside its vector form, so its two uses may differ
; needs: poison
; unseen: a poison argument is an ordinary value when the program runs
define i8 @slp_freeze_duplicated(i8 %a, i8 %b, i8 %c, i8 %d, ptr %e) {
  %v0 = freeze i8 %a
  %v1 = freeze i8 %b
  %v2 = freeze i8 %c
  %v3 = freeze i8 %d
  %at9.0 = getelementptr i8, ptr %e, i64 8
  store i8 %v0, ptr %at9.0, align 1
  %at10.0 = getelementptr i8, ptr %e, i64 9
  store i8 %v1, ptr %at10.0, align 1
  %at11.0 = getelementptr i8, ptr %e, i64 10
  store i8 %v1, ptr %at11.0, align 1
  %at12.0 = getelementptr i8, ptr %e, i64 11
  store i8 %v1, ptr %at12.0, align 1
  %at13.0 = getelementptr i8, ptr %e, i64 12
  store i8 %v2, ptr %at13.0, align 1
  %at14.0 = getelementptr i8, ptr %e, i64 13
  store i8 %v2, ptr %at14.0, align 1
  %at15.0 = getelementptr i8, ptr %e, i64 14
  store i8 %v2, ptr %at15.0, align 1
  %at16.0 = getelementptr i8, ptr %e, i64 15
  store i8 %v3, ptr %at16.0, align 1
  ret i8 %v0
}
