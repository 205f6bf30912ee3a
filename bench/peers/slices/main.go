// Slices compares package asm with github.com/viterin/vek and github.com/tphakala/simd:
//
//	go run -ldflags=-funcalign=64 . [-run regexp] [-rounds n]
//
// It prints a Markdown table. A cell has asm's time in nanoseconds, and then each peer's time over
// asm's, so a ratio above 1 means that asm is faster. The contenders take turns, and the best round counts.
package main

import (
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/lanes/lanes/asm"
)

var sizes = []int{16, 768, 65536}

// turn is short so that some turns of each contender pass without an interruption.
const turn = 150 * time.Microsecond

// contest is one operation by asm, vek and tphakala/simd. A library that lacks it has nil.
type contest struct {
	name  string
	calls [3]func()
}

func main() {
	pattern := flag.String("run", "", "time only the operations that match this `regexp`")
	rounds := flag.Int("rounds", 40, "turns for each contender")
	flag.Parse()
	wanted, err := regexp.Compile(*pattern)
	if err != nil {
		fmt.Fprintln(os.Stderr, "slices:", err)
		os.Exit(2)
	}
	fmt.Printf("%s, %s\n\n| Operation |", cpuid.CPU.BrandName, asm.Active())
	var columns [][]contest
	rule := "|---|"
	for _, n := range sizes {
		fmt.Printf(" %d: ns | vek | simd |", n)
		columns, rule = append(columns, contests(n)), rule+"--:|--:|--:|"
	}
	fmt.Println("\n" + rule)
	for i, c := range columns[0] {
		if !wanted.MatchString(c.name) {
			continue
		}
		row := "| " + c.name + " |"
		for _, column := range columns {
			row += cells(column[i].race(*rounds))
		}
		fmt.Println(row)
	}
}

func cells(best [3]float64) string {
	text := fmt.Sprintf(" %.1f |", best[0])
	for _, peer := range best[1:] {
		if !math.IsInf(peer, 1) {
			text += fmt.Sprintf(" %.2f", peer/best[0])
		}
		text += " |"
	}
	return text
}

// race returns each contender's best time for one call, in nanoseconds.
func (c contest) race(rounds int) (best [3]float64) {
	var repeats [3]int
	for i, call := range c.calls {
		best[i] = math.Inf(1)
		if call != nil {
			repeats[i] = 1 + int(float64(turn)/min(timeOf(call, 10), timeOf(call, 10), timeOf(call, 10)))
		}
	}
	for range rounds {
		for i, call := range c.calls {
			if call != nil {
				call() // brings back the operands
				best[i] = min(best[i], timeOf(call, repeats[i]))
			}
		}
	}
	return best
}

func timeOf(call func(), repeats int) float64 {
	start := time.Now()
	for range repeats {
		call()
	}
	return float64(time.Since(start)) / float64(repeats)
}
