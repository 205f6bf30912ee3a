package main

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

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
		var one, all, speed, limit samples
		for range coreRounds {
			alone, together := rate(turn, copies[0]), rate(turn, shared)
			one, all = append(one, 1/alone), append(all, 1/together)
			speed, limit = append(speed, together/alone), append(limit, rate(turn, copies...)/alone)
		}
		fmt.Printf("| %s | %s | %s | %s | %s |\n", b.Name, suite.FormatTime(one.median()), suite.FormatTime(all.median()), spread(speed), spread(limit))
	}
}

func spread(s samples) string {
	return fmt.Sprintf("%.1f | %.1f to %.1f", s.median(), slices.Min(s), slices.Max(s))
}

// rate repeats the functions side by side for a turn, and returns how many runs they finish in a nanosecond.
func rate(turn time.Duration, runs ...func()) (total float64) {
	rates := make([]float64, len(runs))
	var running sync.WaitGroup
	for i, run := range runs {
		running.Go(func() {
			start, times := time.Now(), 0
			for ; times == 0 || time.Since(start) < turn; times++ {
				run()
			}
			rates[i] = float64(times) / float64(time.Since(start))
		})
	}
	running.Wait()
	for _, r := range rates {
		total += r
	}
	return total
}
