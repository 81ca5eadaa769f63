// run: GOEXPERIMENT=simd go-26 run
// bad: Go 1.26.3
// cpu: avx512f avx512vl avx512bw avx512dq
// kind: wrong-value
// why: An `AndNot` that becomes part of a `VPTERNLOG` inverts the wrong operand
// expect: 8
// passes: GOEXPERIMENT=simd go-26 run -gcflags=-N

package main

import (
	"fmt"
	"simd/archsimd"
)

//go:noinline
func f(a, b, c archsimd.Int64x8) archsimd.Int64x8 {
	return a.AndNot(b).And(c)
}

func main() {
	var lanes [8]int64
	f(archsimd.BroadcastInt64x8(0b1100), archsimd.BroadcastInt64x8(0b0110), archsimd.BroadcastInt64x8(0b1111)).Store(&lanes)
	fmt.Println(lanes[0])
}
