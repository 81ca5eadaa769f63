; verdict: differs
; label: model-labelled, from LangRef
; why: vscale may be 8.
define i1 @src() vscale_range(1,16) {
  %v = call i32 @llvm.vscale.i32()
  %c = icmp eq i32 %v, 8
  ret i1 %c
}

define i1 @tgt() vscale_range(1,16) {
  %v = call i32 @llvm.vscale.i32()
  %c = icmp eq i32 %v, 8
  ret i1 false
}


declare i32 @llvm.vscale.i32()
