// run: go-26 run
// bad: Go 1.26.3
// kind: wrong-value
// why: `x>>(n&63) | y<<(-n&63)` becomes `SHRD`, which leaves out `y` when `n` is 0
// expect: 111
// passes: GOARCH=386 go-26 run

package main

import "fmt"

//go:noinline
func f(n, low, high uint64) uint64 { return low>>(n&63) | high<<(-n&63) }

func main() { fmt.Println(f(0, 110, 1)) }
