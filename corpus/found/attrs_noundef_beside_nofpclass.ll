; run: opt -passes=function-attrs
; bad: 19 22
; good:
; kind: new-ub
; why: A result is given `noundef`, though its `nofpclass` can make it poison
; unseen: poison alone
define nofpclass(nnorm) <2 x double> @attrs_noundef_beside_nofpclass(<2 x double> noundef %a) {
  ret <2 x double> %a
}
