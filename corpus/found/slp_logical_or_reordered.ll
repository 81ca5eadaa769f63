; run: opt -passes=slp-vectorizer -mtriple=x86_64-linux-gnu -mcpu=haswell -slp-threshold=-100
; bad: 22
; good: 13 14 15 16 19
; kind: more-poison
; why: The selects of a logical `or` are reduced in another order, which lets poison through
define i1 @slp_logical_or_reordered(i1 %a, i1 %b, i1 %c) {
  %v0 = select i1 %a, i1 true, i1 %b
  %v1 = select i1 %c, i1 true, i1 %b
  %v2 = select i1 %v0, i1 true, i1 %v1
  ret i1 %v2
}
