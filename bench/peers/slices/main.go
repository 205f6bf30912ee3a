// Slices compares package asm with github.com/viterin/vek and github.com/tphakala/simd:
//
//	go run -ldflags=-funcalign=64 . [-run regexp] [-rounds n] [-placings n]
//
// It prints a Markdown table. A cell has asm's time in nanoseconds, and then each peer's time over
// asm's, so a ratio above 1 means that asm is faster. A round gives every contender of every cell a turn,
// so that a busy spell of the machine spoils no cell, and the best round counts. Where the operands happen to lie can
// change a cell by a third, so each is run with several sets of them, and the median ratio counts. That ratio and the last
// lines go by the faster peer.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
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
	rounds := flag.Int("rounds", 60, "turns for each contender with each set of operands")
	placings := flag.Int("placings", 5, "sets of operands")
	flag.Parse()
	wanted, err := regexp.Compile(*pattern)
	if err != nil {
		fmt.Fprintln(os.Stderr, "slices:", err)
		os.Exit(2)
	}
	columns := make([][]cell, len(sizes))
	for i, n := range sizes {
		columns[i] = newCells(n, *placings, wanted)
	}
	if len(columns[0]) == 0 || *rounds < 1 {
		fmt.Fprintln(os.Stderr, "slices: nothing to time: -run must match an operation, and -rounds and -placings be at least 1")
		os.Exit(2)
	}
	races := slices.Concat(slices.Concat(columns...)...)
	for range *rounds {
		for _, r := range races {
			r.round()
		}
	}
	printTable(columns)
	for i, n := range sizes {
		fmt.Printf("%d: %s\n", n, summary(columns[i]))
	}
}

// A cell has a race for each set of operands.
type cell []*race

func newCells(n, placings int, wanted *regexp.Regexp) (cells []cell) {
	for placing := range placings {
		chosen := slices.DeleteFunc(contests(n), func(c contest) bool { return !wanted.MatchString(c.name) })
		if placing == 0 {
			cells = make([]cell, len(chosen))
		}
		for i, c := range chosen {
			cells[i] = append(cells[i], newRace(c))
		}
	}
	return cells
}

func (c cell) median() *race {
	return slices.SortedFunc(slices.Values(c), func(x, y *race) int { return cmp.Compare(x.ratio(), y.ratio()) })[(len(c)-1)/2]
}

func printTable(columns [][]cell) {
	fmt.Printf("%s, %s\n\n| Operation |", cpuid.CPU.BrandName, asm.Active())
	for _, n := range sizes {
		fmt.Printf(" %d: ns | vek | simd |", n)
	}
	fmt.Println("\n|---|" + strings.Repeat("--:|", 3*len(sizes)))
	for i, first := range columns[0] {
		row := "| " + first[0].name + " |"
		for _, column := range columns {
			row += figures(column[i].median().best)
		}
		fmt.Println(row)
	}
	fmt.Println()
}

func figures(best [3]float64) string {
	text := fmt.Sprintf(" %.1f |", best[0])
	for _, peer := range best[1:] {
		if !math.IsInf(peer, 1) {
			text += fmt.Sprintf(" %.2f", peer/best[0])
		}
		text += " |"
	}
	return text
}

// tie is about how far two runs of the same code differ.
const tie = 0.05

func summary(cells []cell) string {
	var logs float64
	worst, ahead, behind := math.Inf(1), 0, 0
	for _, c := range cells {
		ratio := c.median().ratio()
		logs, worst = logs+math.Log(ratio), min(worst, ratio)
		if ratio > 1+tie {
			ahead++
		} else if ratio < 1-tie {
			behind++
		}
	}
	return fmt.Sprintf("geomean %.2f worst %.2f; %d ahead, %d within %.0f%%, %d behind",
		math.Exp(logs/float64(len(cells))), worst, ahead, len(cells)-ahead-behind, 100*tie, behind)
}

// race is a contest under way.
type race struct {
	contest
	repeats [3]int
	best    [3]float64 // nanoseconds for one call
}

func newRace(c contest) *race {
	r := &race{contest: c}
	for i, call := range c.calls {
		r.best[i] = math.Inf(1)
		if call != nil {
			r.repeats[i] = 1 + int(float64(turn)/min(timeOf(call, 10), timeOf(call, 10), timeOf(call, 10)))
		}
	}
	return r
}

func (r *race) ratio() float64 { return min(r.best[1], r.best[2]) / r.best[0] }

// round shuffles the contenders, since the first finds the caches colder than the last does.
func (r *race) round() {
	for _, i := range rand.Perm(len(r.calls)) {
		if call := r.calls[i]; call != nil {
			call() // brings back the operands
			r.best[i] = min(r.best[i], timeOf(call, r.repeats[i]))
		}
	}
}

func timeOf(call func(), repeats int) float64 {
	start := time.Now()
	for range repeats {
		call()
	}
	return float64(time.Since(start)) / float64(repeats)
}
