// Command neon compares the inner loops of the loop benchmarks on arm64 with clang's, in cycles per element
// by llvm-mca's model of a Neoverse V2. It runs no arm64 code.
//
//	go run -C bench/peers ./neon [-run REGEXP] [-v]
//
// It needs Debian's clang-19 and llvm-19, and no cross compiler or arm64 headers.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
)

// A row is one loop of a benchmark.
type row struct {
	name       string
	twin, peer string
	work       work
	each       int             // the work of one element
	is         func(loop) bool // picks the loop, if the function has several jobs
}

var rows = []row{
	{"saxpy", "Saxpy_NEON", "saxpy", storedBytes, 4, nil},
	{"dot-f32", "DotF32_NEON", "dot_f32", loadedBytes, 8, nil},
	{"dot-i8", "DotI8_NEON", "dot_i8", loadedBytes, 2, nil},
	{"dot-i8, with SDOT", "DotI8_NEON_neoversen1", "dot_i8", loadedBytes, 2, nil},
	{"mandelbrot, one step", "Mandelbrot_NEON", "mandelbrot", comparedFloats, 1, storesNothing},
	{"black-scholes", "BlackScholes_NEON", "black_scholes", storedBytes, 4, nil},
	{"gray", "Gray_NEON", "gray", storedBytes, 1, nil},
	{"blur", "Blur_NEON", "blur", storedBytes, 1, nil},
	{"stencil", "Stencil_NEON", "stencil", storedBytes, 4, nil},
	{"count", "Count_NEON", "count", loadedBytes, 1, nil},
	{"filter", "Filter_NEON", "filter", loadedPairBytes, 4, nil},
	{"gather", "Gather_NEON", "gather", storedBytes, 4, nil},
	{"softmax, maximum", "Softmax_NEON", "softmax", loadedBytes, 4, storesNothing},
	{"softmax, exp and sum", "Softmax_NEON", "softmax", storedBytes, 4, func(l loop) bool { return l.has("fsub") }},
	{"softmax, scale", "Softmax_NEON", "softmax", storedBytes, 4, func(l loop) bool { return !l.has("fsub") }},
}

func main() {
	pattern := flag.String("run", "", "compare the loops whose names match this expression")
	verbose := flag.Bool("v", false, "print the loops too")
	flag.Parse()
	log.SetFlags(0)
	if err := compare(*pattern, *verbose); err != nil {
		log.Fatal(err)
	}
}

func compare(pattern string, verbose bool) error {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "neon")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ours, theirs := filepath.Join(dir, "lanes"), filepath.Join(dir, "clang.o")
	if err := build(dir, ours, theirs); err != nil {
		return err
	}
	fmt.Println("| Loop | Lanes | clang | Ratio | clang's loop |\n|---|---|---|---|---|")
	for _, r := range rows {
		if !wanted.MatchString(r.name) {
			continue
		}
		lanes, err := r.measure(ours, module+"/bench/kernels.lanes_"+r.twin+".abi0")
		if err != nil {
			return err
		}
		clang, err := r.measure(theirs, "peer_"+r.peer)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.3f | %s |\n", r.name, lanes.cycles, clang.against(lanes))
		if verbose {
			fmt.Printf("\nLanes, %d elements:\n%s\nclang, %d elements:\n%s\n", lanes.elements, lanes.loop, clang.elements, clang.loop)
		}
	}
	return nil
}

type result struct {
	loop     loop
	elements int     // in one trip
	cycles   float64 // for each element
}

// measure models the loop that takes the most elements in a trip. The others are for what it leaves over.
func (r row) measure(object, symbol string) (best result, err error) {
	code, err := disassemble(object, symbol)
	if err != nil {
		return best, err
	}
	for _, l := range loops(code) {
		if n := l.count(r.work) / r.each; n > best.elements && (r.is == nil || r.is(l)) {
			best = result{loop: l, elements: n}
		}
	}
	if best.loop == nil {
		return best, fmt.Errorf("%s: found no such loop in %s", r.name, symbol)
	}
	cycles, err := model(best.loop)
	best.cycles = cycles / float64(best.elements)
	return best, err
}

// against returns the last three cells of a line.
func (clang result) against(lanes result) string {
	if clang.loop.has("bl") {
		return " |  | calls libm, which is not modelled"
	}
	kind := "scalar"
	if clang.loop.isVector() {
		kind = "vector"
	}
	return fmt.Sprintf("%.3f | %.2f | %s", clang.cycles, lanes.cycles/clang.cycles, kind)
}
