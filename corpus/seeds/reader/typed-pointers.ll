define void @f(<4 x i3>* %p, i32 %i) {
  %v = load <4 x i3>, <4 x i3>* %p
  %s = shufflevector <4 x i3> %v, <4 x i3> zeroinitializer, <4 x i32> <i32 4, i32 undef, i32 poison, i32 1>
  %e = extractelement <4 x i3> %s, i32 %i
  %c = icmp samesign ult i3 %e, 2
  %w = select i1 %c, <4 x i3> %v, <4 x i3> %s
  %f = freeze <4 x i3> %w
  %b = bitcast <4 x i3> %f to i12
  %q = bitcast <4 x i3>* %p to i12*
  store i12 %b, i12* %q, align 1
  ret void
}
