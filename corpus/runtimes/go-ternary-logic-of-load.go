// run: GOEXPERIMENT=simd go-26 build
// bad: Go 1.26.3
// kind: crash
// why: Bitwise operations that become one `VPTERNLOG` with a loaded operand do not assemble
// passes: GOEXPERIMENT=simd go-26 build -gcflags=-N

package main

import "simd/archsimd"

//go:noinline
func f(a, b archsimd.Int32x16, c *[16]int32) archsimd.Int32x16 {
	return a.Xor(b).Or(archsimd.LoadInt32x16(c))
}

func main() {
	f(archsimd.Int32x16{}, archsimd.Int32x16{}, new([16]int32))
}
