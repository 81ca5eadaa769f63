; run: opt -passes=slp-vectorizer -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 14 15 16 19
; kind: wrong-value
; why: `and -1, x` beside a subtraction becomes `sub 0, x`
; upstream: https://github.com/llvm/llvm-project/pull/185230
; input: i16 <0, 0, 0, 0, 0, 0, 1, 0>; 0; 0; 0; i16 <0, 0, 0, 0, 0, 0, 0, 0>
; expect: %e = <_, _, _, _, _, _, 1, 0>
; passes: llc -O0
define void @slp_identity_on_the_left(ptr %a, i1 %b, i1 %c, i16 %d, ptr %e) {
  %at5.0 = getelementptr i8, ptr %a, i64 12
  %v0 = load i16, ptr %at5.0, align 2
  %at6.0 = getelementptr i8, ptr %a, i64 14
  %v1 = load i16, ptr %at6.0, align 2
  %v2 = and i16 -1, %v0
  %v3 = sub i16 0, %v1
  %v4 = icmp eq i16 %v0, 0
  %v5 = select i1 %v4, i16 %v0, i16 %v2
  %v6 = icmp eq i16 %v1, 0
  %v7 = select i1 %v6, i16 %v1, i16 %v3
  %v8 = select i1 %b, i16 0, i16 %v5
  %v9 = select i1 %c, i16 %d, i16 %v7
  %at20.0 = getelementptr i8, ptr %e, i64 12
  store i16 %v8, ptr %at20.0, align 2
  %at21.0 = getelementptr i8, ptr %e, i64 14
  store i16 %v9, ptr %at21.0, align 2
  ret void
}
