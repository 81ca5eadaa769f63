// run: GOEXPERIMENT=simd go-26 build
// bad: Go 1.26.3
// kind: crash
// why: A shift, rotate or shuffle by a constant loses that under a merge mask, and does not assemble
// passes: GOEXPERIMENT=simd go-26 build -gcflags=-N

package main

import (
	"fmt"
	"simd/archsimd"
)

//go:noinline
func f(a, b archsimd.Uint32x16) archsimd.Uint32x16 { return a.ShiftAllLeft(3).Merge(b, a.Greater(b)) }

func main() {
	v := archsimd.BroadcastUint32x16
	fmt.Println(f(v(2), v(1)).GetLo().GetLo().GetElem(0))
}
