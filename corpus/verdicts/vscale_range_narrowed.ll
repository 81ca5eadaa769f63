; verdict: differs
; label: model-labelled, from LangRef
; why: vscale may be 16.
; at best: a vscale_range that the source does not promise
define i32 @src() vscale_range(1,16) {
  %v = call i32 @llvm.vscale.i32()
  ret i32 %v
}

define i32 @tgt() vscale_range(1,8) {
  %v = call i32 @llvm.vscale.i32()
  ret i32 %v
}


declare i32 @llvm.vscale.i32()
