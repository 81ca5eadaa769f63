; run: llc -O2 -mtriple=aarch64-linux-gnu -mattr=+sve2
; bad: 22
; good:
; kind: crash
; why: With strict alignment, a misaligned store of a scalable vector is expanded as if its size were fixed
define void @sve_misaligned_store_crash(<vscale x 2 x i16> %a, ptr %b) "target-features"="+strict-align" {
  store <vscale x 2 x i16> %a, ptr %b, align 1
  ret void
}
