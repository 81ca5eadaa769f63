; verdict: refines
; label: model-labelled, from LangRef
; why: The parts give back the value.
define float @src(float nofpclass(nan inf) %x) {
  %s = call {float, i32} @llvm.frexp.f32.i32(float %x)
  %m = extractvalue {float, i32} %s, 0
  %e = extractvalue {float, i32} %s, 1
  %r = call float @llvm.ldexp.f32.i32(float %m, i32 %e)
  ret float %x
}

define float @tgt(float nofpclass(nan inf) %x) {
  %s = call {float, i32} @llvm.frexp.f32.i32(float %x)
  %m = extractvalue {float, i32} %s, 0
  %e = extractvalue {float, i32} %s, 1
  %r = call float @llvm.ldexp.f32.i32(float %m, i32 %e)
  ret float %r
}


declare { float, i32 } @llvm.frexp.f32.i32(float)
declare float @llvm.ldexp.f32.i32(float, i32)
