; verdict: refines
; label: model-labelled, from LangRef
; why: With `reassoc` the two scalings may cancel, though the first alone may give zero.
define float @src(float %x, i32 %n) {
  %back = sub i32 0, %n
  %y = call reassoc float @llvm.ldexp.f32.i32(float %x, i32 %n)
  %r = call reassoc float @llvm.ldexp.f32.i32(float %y, i32 %back)
  ret float %r
}

define float @tgt(float %x, i32 %n) {
  ret float %x
}
