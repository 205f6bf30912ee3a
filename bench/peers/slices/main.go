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
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/bench/internal/race"
)

var sizes = []int{16, 768, 65536}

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
			r.Round()
		}
	}
	printTable(columns)
	for i, n := range sizes {
		fmt.Printf("%d: %s\n", n, summary(columns[i]))
	}
}

// A cell has a heat for each set of operands.
type cell []heat

func newCells(n, placings int, wanted *regexp.Regexp) (cells []cell) {
	for placing := range placings {
		chosen := slices.DeleteFunc(contests(n), func(c contest) bool { return !wanted.MatchString(c.name) })
		if placing == 0 {
			cells = make([]cell, len(chosen))
		}
		for i, c := range chosen {
			cells[i] = append(cells[i], heat{c.name, race.New(c.calls[:]...)})
		}
	}
	return cells
}

func (c cell) median() heat {
	return slices.SortedFunc(slices.Values(c), func(x, y heat) int { return cmp.Compare(x.Ratio(), y.Ratio()) })[(len(c)-1)/2]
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
			row += figures(column[i].median().Best)
		}
		fmt.Println(row)
	}
	fmt.Println()
}

func figures(best []float64) string {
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
		ratio := c.median().Ratio()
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

// heat is a contest with one set of operands.
type heat struct {
	name string
	*race.Race
}
