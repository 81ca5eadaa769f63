; verdict: differs
; label: model-labelled, from LangRef
; why: A poison lane of the mask spoils the result of compress, but is no undefined behaviour.
define i8 @src(<2 x i8> %a, <2 x i1> %m, i8 noundef %x) {
  %k = insertelement <2 x i1> %m, i1 poison, i32 1
  %c = call <2 x i8> @llvm.experimental.vector.compress.v2i8(<2 x i8> %a, <2 x i1> %k, <2 x i8> %a)
  ret i8 %x
}
define i8 @tgt(<2 x i8> %a, <2 x i1> %m, i8 noundef %x) {
  ret i8 0
}
