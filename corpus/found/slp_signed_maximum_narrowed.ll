; run: opt -passes=slp-vectorizer -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 19 22
; good: 13 14 15 16
; kind: wrong-value
; why: A signed maximum of zero-extended bytes is taken on the bytes, where 128 is negative
; input: 0; 0; 128
; expect: 128
; passes: llc -O0
define i32 @slp_signed_maximum_narrowed(i8 %a, i8 %b, i8 %c) {
  %v0 = add i8 %a, 0
  %v1 = add i8 %b, 0
  %v2 = add i8 0, 0
  %v3 = add i8 %c, 0
  %v4 = zext i8 %v0 to i32
  %v5 = zext i8 %v1 to i32
  %v6 = zext i8 %v2 to i32
  %v7 = zext i8 %v3 to i32
  %v8 = icmp sgt i32 %v4, %v5
  %v9 = select i1 %v8, i32 %v4, i32 %v5
  %v10 = icmp sgt i32 %v6, %v7
  %v11 = select i1 %v10, i32 %v6, i32 %v7
  %v12 = icmp sgt i32 %v9, %v11
  %v13 = select i1 %v12, i32 %v9, i32 %v11
  ret i32 %v13
}
