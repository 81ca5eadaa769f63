; run: opt -passes=instcombine
; bad: 13 14 15 16 19 22
; good:
; kind: more-poison
; why: A select becomes an `and` although a shuffle brings in poison from another lane
define <2 x i1> @ic_select_to_and_across_lanes(<2 x i8> %a) {
  %v0 = icmp eq <2 x i8> %a, zeroinitializer
  %v1 = trunc <2 x i8> %a to <2 x i1>
  %v2 = shufflevector <2 x i1> %v1, <2 x i1> %v0, <2 x i32> <i32 2, i32 0>
  %v3 = select <2 x i1> %v1, <2 x i1> zeroinitializer, <2 x i1> %v2
  ret <2 x i1> %v3
}
