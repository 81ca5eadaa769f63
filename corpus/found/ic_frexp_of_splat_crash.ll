; run: opt -passes=instcombine -mtriple=x86_64-linux-gnu -mcpu=haswell
; bad: 22
; good: 13 14 15 16 19
; kind: crash
; why: `frexp` of a splat is made scalar with the wrong type, which leaves invalid IR
define <2 x i8> @ic_frexp_of_splat_crash(<2 x float> %a) {
  %v0 = shufflevector <2 x float> %a, <2 x float> poison, <2 x i32> <i32 0, i32 poison>
  %v1.all = call { <2 x float>, <2 x i8> } @llvm.frexp.v2f32.v2i8(<2 x float> %v0)
  %v1 = extractvalue { <2 x float>, <2 x i8> } %v1.all, 0
  %v2 = extractvalue { <2 x float>, <2 x i8> } %v1.all, 1
  ret <2 x i8> %v2
}

declare { <2 x float>, <2 x i8> } @llvm.frexp.v2f32.v2i8(<2 x float>)
