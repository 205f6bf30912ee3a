package stale_test

import (
	"fmt"

	"github.com/lanes/lanes/gen/stale"
)

// The generated test names each twin, the declarations that it came from, and their digest at that time.
func ExampleCheck() {
	fmt.Println(stale.Check(stale.Twin{Name: "Saxpy", Digest: "e45962ff956075f0", From: "saxpy"}))
	// Output: the source of Saxpy has changed since it was compiled: run go generate
}
