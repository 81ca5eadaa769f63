; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 19 22
; good: 14 15 16
; kind: wrong-value
; why: A `trunc` and `sext` of a scalable vector are dropped when lane 0 is extracted
; input: <0x4030201, 0x8070605, 0xc0b0a09, 0x100f0e0d>
; expect: 1
; passes: llc-16 -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
define i32 @rvv_extract_drops_sext(<vscale x 2 x i32> %a) {
  %v0 = trunc <vscale x 2 x i32> %a to <vscale x 2 x i8>
  %v1 = sext <vscale x 2 x i8> %v0 to <vscale x 2 x i32>
  %v2 = extractelement <vscale x 2 x i32> %v1, i32 0
  ret i32 %v2
}
