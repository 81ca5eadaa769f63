; run: opt -passes=slp-vectorizer -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 14 15 16 19
; kind: wrong-value
; why: `add x, 0` beside a multiplication becomes `mul x, 0`
; upstream: https://github.com/llvm/llvm-project/issues/180456
; input: 1; 2; 3; i16 <0, 0>
; expect: %d = <1, 2>
; passes: llc -O0
define void @slp_identity_keeps_its_constant(i16 %a, i16 %b, i16 %c, ptr %d) {
  %v0 = add i16 %a, 0
  %v1 = mul i16 %b, %c
  %v2 = select i1 true, i16 %v0, i16 %a
  %v3 = select i1 false, i16 %v1, i16 %b
  store i16 %v2, ptr %d, align 2
  %at12.0 = getelementptr i8, ptr %d, i64 2
  store i16 %v3, ptr %at12.0, align 2
  ret void
}
