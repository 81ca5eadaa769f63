; run: opt -passes=slp-vectorizer -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 19 22
; good: 13 14 15 16
; kind: crash
; why: A maximum written as compares and selects is vectorized with a use before its definition
define i8 @slp_reduction_breaks_dominance_crash(i8 %a, i8 %b, i8 %c, i8 %d, i8 %e, i8 %f, i8 %g, i8 %h, i8 %i, i8 %j, i8 %k, i8 %l) {
  %v0 = mul i8 %a, %b
  %v1 = add i8 %c, %d
  %v2 = mul i8 %e, %b
  %v3 = mul i8 %f, %b
  %v4 = add i8 %g, %h
  %v5 = mul i8 %i, %b
  %v6 = add i8 %j, %k
  %v7 = icmp ugt i8 %v2, %l
  %v8 = select i1 %v7, i8 %v2, i8 %l
  %v9 = icmp ugt i8 %v3, %v4
  %v10 = select i1 %v9, i8 %v3, i8 %v4
  %v11 = icmp ugt i8 %v5, %v6
  %v12 = select i1 %v11, i8 %v5, i8 %v6
  %v13 = icmp ugt i8 %v0, %v1
  %v14 = select i1 %v13, i8 %v0, i8 %v1
  %v15 = icmp ugt i8 %v10, %v12
  %v16 = select i1 %v15, i8 %v10, i8 %v12
  %v17 = icmp ugt i8 %v14, %v1
  %v18 = select i1 %v17, i8 %v14, i8 %v1
  %v19 = icmp ugt i8 %v16, %v18
  %v20 = select i1 %v19, i8 %v16, i8 %v18
  %v21 = icmp ugt i8 %v8, %v20
  %v22 = select i1 %v21, i8 %v8, i8 %v20
  ret i8 %v22
}
