; run: llc -O2 -mtriple=s390x-linux-gnu -mcpu=z15
; bad: 22
; good:
; kind: new-ub
; why: A `half` at a negative offset is stored by `stey`, which writes four bytes
; input: i16 <1, 2> + 2; 0x0304
; expect: %a = <0x0304, 2>
; passes: llc -O0 -mtriple=aarch64_be-linux-gnu
define void @z_half_store_four_bytes(ptr %a, half %b) {
  %v0 = getelementptr i16, ptr %a, i64 -1
  store half %b, ptr %v0, align 2
  ret void
}
