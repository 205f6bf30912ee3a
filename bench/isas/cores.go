package main

import (
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/lanes/lanes/bench/internal/suite"
	"github.com/lanes/lanes/esimd"
)

// coreTurn holds many launches, so that a round is their average and no lucky one.
const coreTurn = 20 * time.Millisecond

// compareCores times launches, one straight after another, on all cores and on one. The machine's own limit
// is what the cores get done when each runs a problem of its own, and none waits for another.
func compareCores(benchmarks []suite.Benchmark, budget time.Duration) {
	cores := runtime.GOMAXPROCS(0)
	fmt.Printf("\n| Kernel | One core | %d cores | Speed, best round | Median round | The machine's limit, best | Median |\n", cores)
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	for _, b := range benchmarks {
		copies := make([]contender, cores)
		for i := range copies {
			copies[i] = timed(b.FullOn(esimd.NewQueue(esimd.Workers(1))).Twin)
		}
		all := takeTurns(budget, coreTurn, copies[0], timed(b.Full().Twin), atOnce(copies))
		one, shared, apart := all[0], all[1], all[2]
		fmt.Printf("| %s | %s | %s | %.1f | %.1f | %.1f | %.1f |\n", b.Name, suite.FormatTime(one.best()), suite.FormatTime(shared.best()),
			one.best()/shared.best(), one.median()/shared.median(),
			float64(cores)*one.best()/apart.best(), float64(cores)*one.median()/apart.median())
	}
}

// atOnce runs the copies side by side, and returns the time of a copy that has their mean speed.
func atOnce(copies []contender) contender {
	return func(times int) time.Duration {
		took := make([]time.Duration, len(copies))
		var running sync.WaitGroup
		for i, c := range copies {
			running.Go(func() { took[i] = c(times) })
		}
		running.Wait()
		speed := 0.0
		for _, t := range took {
			speed += 1 / float64(t)
		}
		return time.Duration(float64(len(copies)) / speed)
	}
}
