package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/lanes/lanes/bench/internal/race"

	"github.com/lanes/lanes/bench/internal/suite"
	"github.com/lanes/lanes/esimd"
)

const coreRounds = 11

// compareCores times launches, one straight after another, on one core and on all. The machine's own limit
// is what the cores get done when each runs a problem of its own, and none waits for another.
// Turns are long, since a hypervisor takes a good part of a second to spread busy virtual cores over real ones.
func compareCores(benchmarks []suite.Benchmark, turn time.Duration) {
	cores := runtime.GOMAXPROCS(0)
	fmt.Printf("\n| Kernel | One core | %d cores | Speed, median | Range | The machine's limit, median | Range |\n", cores)
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	for _, b := range benchmarks {
		copies := make([]func(), cores)
		for i := range copies {
			copies[i] = b.FullOn(esimd.NewQueue(esimd.Workers(1))).Twin
		}
		shared := b.Full().Twin
		var one, all, speed, limit race.Samples
		for range coreRounds {
			alone, together := race.Rate(turn, copies[0]), race.Rate(turn, shared)
			one, all = append(one, 1/alone), append(all, 1/together)
			speed, limit = append(speed, together/alone), append(limit, race.Rate(turn, copies...)/alone)
		}
		fmt.Printf("| %s | %s | %s | %s | %s |\n", b.Name, suite.FormatTime(one.Median()), suite.FormatTime(all.Median()), spread(speed), spread(limit))
	}
}

func spread(s race.Samples) string {
	return fmt.Sprintf("%.1f | %.1f to %.1f", s.Median(), slices.Min(s), slices.Max(s))
}
