; verdict: differs
; label: model-labelled, from LangRef
; why: vscale has no bound.
define i1 @src() vscale_range(1,0) {
  %v = call i32 @llvm.vscale.i32()
  %c = icmp ugt i32 %v, 64
  ret i1 %c
}

define i1 @tgt() vscale_range(1,0) {
  %v = call i32 @llvm.vscale.i32()
  %c = icmp ugt i32 %v, 64
  ret i1 false
}


declare i32 @llvm.vscale.i32()
