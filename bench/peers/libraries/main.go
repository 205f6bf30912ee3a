// Libraries compares Go that Lanes compiles with libraries that have hand-written assembly:
//
//	go run -ldflags=-funcalign=64 . [-run regexp] [-time duration] [-avx2]
//
// It prints a Markdown table of our speed over that of the fastest library, so a ratio above 1 means that we are faster.
// A round gives every contender of every cell a turn, and the best round counts.
package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/bench/internal/race"
	"github.com/lanes/lanes/bench/internal/suite"
	"github.com/lanes/lanes/bench/peers/libraries/internal/hold"
)

func main() {
	pattern := flag.String("run", "", "time only the rows that match this `regexp`")
	budget := flag.Duration("time", 8*time.Second, "time for the whole table")
	onlyAVX2 := flag.Bool("avx2", false, "take AVX-512 from both sides")
	flag.Parse()
	runtime.GOMAXPROCS(1) // some libraries would take more cores
	var err error
	if *onlyAVX2 && hold.AVX512() {
		err = runWithoutAVX512()
	} else {
		err = compare(*pattern, *budget)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "libraries:", err)
		os.Exit(1)
	}
}

// A cell is a row at one size.
type cell struct {
	peers []string // in the order of the race
	*race.Race
}

// A line is a row of the table.
type line struct {
	row
	cells [2]cell
}

// compare times the rows whose results are right, and reports the others.
func compare(pattern string, budget time.Duration) error {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	var lines []line
	var wrong error
	for _, r := range rows {
		if !wanted.MatchString(r.name) {
			continue
		}
		l, err := newLine(r)
		if err != nil {
			wrong = errors.Join(wrong, err)
			continue
		}
		lines = append(lines, l)
	}
	if len(lines) == 0 {
		return errors.Join(wrong, fmt.Errorf("-run %q leaves no row to time", pattern))
	}
	for start, first := time.Now(), true; first || time.Since(start) < budget; first = false {
		for _, l := range lines {
			for _, c := range l.cells {
				c.Round()
			}
		}
	}
	printTable(lines)
	return wrong
}

func newLine(r row) (line, error) {
	l := line{row: r}
	for i, size := range r.sizes {
		c, err := r.checked(size)
		if err != nil {
			return l, err
		}
		peers, calls := slices.Sorted(maps.Keys(c.peers)), []func(){c.ours}
		for _, name := range peers {
			calls = append(calls, c.peers[name])
		}
		l.cells[i] = cell{peers, race.New(calls...)}
	}
	return l, nil
}

func (c cell) fastestPeer() string { return c.peers[slices.Index(c.Best[1:], slices.Min(c.Best[1:]))] }

func printTable(lines []line) {
	fmt.Printf("%s, %s\n\n", cpuid.CPU.BrandName, asm.Active())
	fmt.Println("| Job | Library | Small | Our time | Ratio | Large | Our time | Ratio |\n|---|---|--:|--:|--:|--:|--:|--:|")
	var ratios [2][]float64
	for _, l := range lines {
		library := l.cells[0].fastestPeer()
		if other := l.cells[1].fastestPeer(); other != library {
			library += "; " + other
		}
		fmt.Printf("| %s | %s |", l.name, library)
		for i, c := range l.cells {
			fmt.Printf(" %d %s | %s | %.2f |", l.sizes[i], l.unit, suite.FormatTime(c.Best[0]), c.Ratio())
			ratios[i] = append(ratios[i], c.Ratio())
		}
		fmt.Println()
	}
	fmt.Printf("\nsmall: %s\nlarge: %s\nboth: %s\n", summary(ratios[0]), summary(ratios[1]), summary(slices.Concat(ratios[:]...)))
}

func summary(ratios []float64) string {
	var logs float64
	for _, ratio := range ratios {
		logs += math.Log(ratio)
	}
	return fmt.Sprintf("geomean %.2f worst %.2f", math.Exp(logs/float64(len(ratios))), slices.Min(ratios))
}
