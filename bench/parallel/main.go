// Command parallel times parallel loops on all cores: beside the same C under OpenMP, which it builds with gcc,
// beside independent copies on each core, and on 100 elements beside their twins without the mark.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"time"

	"github.com/lanes/lanes/bench/internal/race"
	"github.com/lanes/lanes/bench/internal/suite"
)

var (
	turn   = flag.Duration("turn", 100*time.Millisecond, "how long a contender warms up, and then how long it is timed")
	rounds = flag.Int("rounds", 5, "turns of each contender, of which the median counts")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := compareWithOpenMP(); err != nil {
		log.Fatal(err)
	}
	compareWithCopies()
	compareShort()
}

// timeOf returns the nanoseconds for each call that the functions finish side by side.
func timeOf(runs ...func()) float64 {
	race.Rate(*turn, runs...)
	return 1 / race.Rate(*turn, runs...)
}

func compareWithCopies() {
	cores := runtime.GOMAXPROCS(0)
	fmt.Printf("\n| Loop | One core | %d cores | %[1]d copies, for each call | Share |\n|---|--:|--:|--:|--:|\n", cores)
	own := make([]*data, cores)
	for i := range own {
		own[i] = newData()
	}
	for _, p := range computeBound {
		copies := make([]func(), cores)
		for i := range copies {
			copies[i] = func() { p.unmarked(own[i]) }
		}
		var one, all, apart race.Samples
		for range *rounds {
			one, all, apart = append(one, timeOf(copies[0])), append(all, timeOf(func() { p.marked(own[0]) })), append(apart, timeOf(copies...))
		}
		fmt.Printf("| %s | %s | %s | %s | %.0f%% |\n", p.name,
			suite.FormatTime(one.Median()), suite.FormatTime(all.Median()), suite.FormatTime(apart.Median()), 100*apart.Median()/all.Median())
	}
}

func compareShort() {
	fmt.Print("\n| 100 elements | With the mark | Without |\n|---|--:|--:|\n")
	d := newData()
	for _, p := range short {
		r := race.New(func() { p.marked(d) }, func() { p.unmarked(d) })
		for range 300 {
			r.Round()
		}
		fmt.Printf("| %s | %s | %s |\n", p.name, suite.FormatTime(r.Best[0]), suite.FormatTime(r.Best[1]))
	}
}
