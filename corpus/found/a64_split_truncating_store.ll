; run: llc -mtriple=aarch64-linux-gnu -mattr=+complxnum,+neon
; bad: 13 14 15 16 19 22
; good:
; kind: new-ub
; why: Where misaligned stores are slow, a store that packs lanes into fewer bits is split as if it stored them whole
; input: <0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1>; i8 <0, 0, 0, 0>
; expect: _
; passes: llc -O0
define void @a64_split_truncating_store(<32 x i1> %a, ptr %b) "target-features"="+slow-misaligned-128store,+slow-paired-128" {
  store <32 x i1> %a, ptr %b, align 4
  ret void
}
