; run: llc -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
; bad: 19 22
; good: 14 15 16
; kind: wrong-value
; why: A load of `<3 x i32>` from the stack moves above a store at a variable index into it
; input: 1; 7
; expect: <_, 7, _>
; passes: llc-16 -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v
define <3 x i32> @dag_widened_load_passes_store(i8 %a, i32 %b) {
  %v0 = alloca [12 x i8], align 1
  store <3 x i32> zeroinitializer, ptr %v0, align 1
  %v1 = getelementptr i32, ptr %v0, i8 %a
  store i32 %b, ptr %v1, align 1
  %v2 = load <3 x i32>, ptr %v0, align 1
  ret <3 x i32> %v2
}
