// run: GOEXPERIMENT=simd go-26 build
// bad: Go 1.26.3
// kind: crash
// why: The pass that makes `VPTERNLOG` panics on two `And`s of one value, each with a loaded operand
// passes: GOEXPERIMENT=simd go-26 build -gcflags=-N

package main

import "simd/archsimd"

//go:noinline
func f(a, b, c *[64]int8, out *[64]int8) {
	shared := archsimd.LoadInt8x64(a).PermuteOrZeroGrouped(archsimd.LoadInt8x64(out))
	shared.And(archsimd.LoadInt8x64(b)).And(shared.And(archsimd.LoadInt8x64(c))).Store(out)
}

func main() {
	var zero [64]int8
	f(&zero, &zero, &zero, &zero)
}
