package gen_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/lanes/lanes/gen"
)

// A build tool can fail on stale code without writing anything.
func ExampleCheck() {
	fmt.Println(gen.Check("testdata/example"))
	// Output: double.go:5:6: Double, the twin of double, is out of date: run go generate
}

// A test can keep gathers out of a hot loop.
func ExampleExplain() {
	var report strings.Builder
	if err := gen.Explain(&report, "testdata/example"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(report.String(), ": gather"))
	// Output: false
}
