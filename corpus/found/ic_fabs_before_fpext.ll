; run: opt -passes=instcombine
; bad: 19 22
; good: 13 14 15 16
; kind: wrong-value
; why: Clearing the sign bit moves before an `fpext`, which may give a NaN either sign
; needs: NaN bits
; unseen: the CPUs tried keep the sign of a NaN or clear it
define double @ic_fabs_before_fpext(float %a) {
  %v0 = fpext float %a to double
  %v1 = bitcast double %v0 to i64
  %v2 = and i64 %v1, 9223372036854775807
  %v3 = bitcast i64 %v2 to double
  ret double %v3
}
