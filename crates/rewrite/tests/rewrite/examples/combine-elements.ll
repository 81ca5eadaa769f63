define i8 @extract-of-insert(<4 x i8> %v, i8 %x) {
  %t = insertelement <4 x i8> %v, i8 %x, i32 2
  %r = extractelement <4 x i8> %t, i64 2
  ret i8 %r
}
define i8 @extract-of-insert.after(<4 x i8> %v, i8 %x) {
  ret i8 %x
}

define i8 @extract-of-insert.variable(<4 x i8> %v, i8 %x, i8 %i) {
  %t = insertelement <4 x i8> %v, i8 %x, i8 %i
  %r = extractelement <4 x i8> %t, i8 %i
  ret i8 %r
}
define i8 @extract-of-insert.variable.after(<4 x i8> %v, i8 %x, i8 %i) {
  ret i8 %x
}

define i8 @extract-of-insert.undef-index(<2 x i8> %v, <2 x i1> %w) {
  %t = insertelement <2 x i1> %w, i1 undef, i64 0
  %i = extractelement <2 x i1> %t, i64 0
  %r = extractelement <2 x i8> %v, i1 %i
  ret i8 %r
}
define i8 @extract-of-insert.undef-index.after(<2 x i8> %v, <2 x i1> %w) {
  %r = extractelement <2 x i8> %v, i1 false
  ret i8 %r
}

define i8 @extract-of-insert.other-variable.miss(<4 x i8> %v, i8 %x, i8 %i, i8 %j) {
  %t = insertelement <4 x i8> %v, i8 %x, i8 %i
  %r = extractelement <4 x i8> %t, i8 %j
  ret i8 %r
}
define i8 @extract-of-insert.other-variable.wrong(<4 x i8> %v, i8 %x, i8 %i, i8 %j) {
  ret i8 %x
}

define i8 @extract-past-insert(<4 x i8> %v, i8 %x) {
  %t = insertelement <4 x i8> %v, i8 %x, i64 1
  %r = extractelement <4 x i8> %t, i64 2
  ret i8 %r
}
define i8 @extract-past-insert.after(<4 x i8> %v, i8 %x) {
  %r = extractelement <4 x i8> %v, i64 2
  ret i8 %r
}

define i8 @extract-past-insert.variable.miss(<4 x i8> %v, i8 %x, i8 %i) {
  %t = insertelement <4 x i8> %v, i8 %x, i8 %i
  %r = extractelement <4 x i8> %t, i64 2
  ret i8 %r
}
define i8 @extract-past-insert.variable.wrong(<4 x i8> %v, i8 %x, i8 %i) {
  %r = extractelement <4 x i8> %v, i64 2
  ret i8 %r
}

define i8 @extract-of-shuffle(<2 x i8> %a, <2 x i8> %b) {
  %s = shufflevector <2 x i8> %a, <2 x i8> %b, <3 x i32> <i32 0, i32 3, i32 poison>
  %r = extractelement <3 x i8> %s, i64 1
  ret i8 %r
}
define i8 @extract-of-shuffle.after(<2 x i8> %a, <2 x i8> %b) {
  %r = extractelement <2 x i8> %b, i64 1
  ret i8 %r
}

define i8 @extract-of-shuffle.poison(<2 x i8> %a, <2 x i8> %b) {
  %s = shufflevector <2 x i8> %a, <2 x i8> %b, <3 x i32> <i32 0, i32 3, i32 poison>
  %r = extractelement <3 x i8> %s, i64 2
  ret i8 %r
}
define i8 @extract-of-shuffle.poison.after(<2 x i8> %a, <2 x i8> %b) {
  ret i8 poison
}

define i8 @extract-of-shuffle.past-the-end.miss(<2 x i8> %a, <2 x i8> %b) {
  %s = shufflevector <2 x i8> %a, <2 x i8> %b, <3 x i32> <i32 0, i32 3, i32 1>
  %r = extractelement <3 x i8> %s, i64 3
  ret i8 %r
}

define <4 x i8> @overwritten-insert(<4 x i8> %v, i8 %x, i8 %y) {
  %t = insertelement <4 x i8> %v, i8 %x, i64 1
  %r = insertelement <4 x i8> %t, i8 %y, i64 1
  ret <4 x i8> %r
}
define <4 x i8> @overwritten-insert.after(<4 x i8> %v, i8 %x, i8 %y) {
  %r = insertelement <4 x i8> %v, i8 %y, i64 1
  ret <4 x i8> %r
}

define <4 x i8> @overwritten-insert.other-lane.miss(<4 x i8> %v, i8 %x, i8 %y) {
  %t = insertelement <4 x i8> %v, i8 %x, i64 1
  %r = insertelement <4 x i8> %t, i8 %y, i64 2
  ret <4 x i8> %r
}
define <4 x i8> @overwritten-insert.other-lane.wrong(<4 x i8> %v, i8 %x, i8 %y) {
  %r = insertelement <4 x i8> %v, i8 %y, i64 2
  ret <4 x i8> %r
}

define <4 x i8> @insert-of-extract(<4 x i8> %v, <4 x i8> %w) {
  %x = extractelement <4 x i8> %w, i64 3
  %r = insertelement <4 x i8> %v, i8 %x, i64 1
  ret <4 x i8> %r
}
define <4 x i8> @insert-of-extract.after(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 0, i32 7, i32 2, i32 3>
  ret <4 x i8> %r
}

define <2 x i8> @insert-of-extract.other-length(<2 x i8> %v, <4 x i8> %w) {
  %x = extractelement <4 x i8> %w, i64 3
  %r = insertelement <2 x i8> %v, i8 %x, i64 1
  ret <2 x i8> %r
}
define <2 x i8> @insert-of-extract.other-length.after(<2 x i8> %v, <4 x i8> %w) {
  %s = shufflevector <4 x i8> %w, <4 x i8> poison, <2 x i32> <i32 poison, i32 3>
  %r = shufflevector <2 x i8> %v, <2 x i8> %s, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

define <3 x i8> @insert-of-extract.tied-undef.miss(<3 x i8> %w) {
  %v = select i1 undef, <3 x i8> zeroinitializer, <3 x i8> splat (i8 1)
  %x = extractelement <3 x i8> %w, i64 0
  %r = insertelement <3 x i8> %v, i8 %x, i64 0
  ret <3 x i8> %r
}

define <2 x i8> @unpicked-insert(<2 x i8> %v, <2 x i8> %w, i8 %x) {
  %t = insertelement <2 x i8> %w, i8 %x, i64 1
  %r = shufflevector <2 x i8> %v, <2 x i8> %t, <2 x i32> <i32 1, i32 2>
  ret <2 x i8> %r
}
define <2 x i8> @unpicked-insert.after(<2 x i8> %v, <2 x i8> %w, i8 %x) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <2 x i32> <i32 1, i32 2>
  ret <2 x i8> %r
}

define <2 x i8> @unpicked-insert.picked.miss(<2 x i8> %v, <2 x i8> %w, i8 %x) {
  %t = insertelement <2 x i8> %w, i8 %x, i64 1
  %r = shufflevector <2 x i8> %v, <2 x i8> %t, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}
define <2 x i8> @unpicked-insert.picked.wrong(<2 x i8> %v, <2 x i8> %w, i8 %x) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}
