// run: GOEXPERIMENT=simd go-26 build
// bad: Go 1.26.3
// kind: crash
// why: A mask that is made from bits and stored as a vector does not assemble
// passes: GOEXPERIMENT=simd go-26 build -gcflags=-N

package main

import (
	"fmt"
	"simd/archsimd"
)

//go:noinline
func f(bits uint8, o *[4]int32) { archsimd.Mask32x4FromBits(bits).ToInt32x4().Store(o) }

func main() {
	var o [4]int32
	f(5, &o)
	fmt.Println(o)
}
