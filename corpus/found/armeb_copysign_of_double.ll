; run: llc -O2 -mtriple=armebv7a-linux-gnueabihf -mattr=+neon
; bad: 13 14 15 16 19 22
; good:
; kind: wrong-value
; why: `copysign` of a `float` and a `double` takes the sign from the wrong word
; input: 1.0; -2.0
; expect: -1.0
; passes: llc -O0 -mtriple=armebv7a-linux-gnueabihf -mattr=+neon
target datalayout = "E"

define float @armeb_copysign_of_double(double %a, double %b) {
  %v0 = call double @llvm.copysign.f64(double %a, double %b)
  %v1 = fptrunc double %v0 to float
  ret float %v1
}

declare double @llvm.copysign.f64(double, double)
