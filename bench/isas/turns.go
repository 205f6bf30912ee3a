package main

import (
	"runtime"
	"time"

	"github.com/lanes/lanes/bench/internal/race"
)

const minRounds = 5

// A contender runs its work a number of times, and returns how long that took.
type contender func(times int) time.Duration

func timed(run func()) contender {
	return func(times int) time.Duration {
		start := time.Now()
		for range times {
			run()
		}
		return time.Since(start)
	}
}

// takeTurns lets the contenders share the machine's slow and fast moments. Each turn lasts about as long as given.
// It returns the time of one run, in nanoseconds.
func takeTurns(budget, turn time.Duration, contenders ...contender) []race.Samples {
	runtime.GC()
	times, all := make([]int, len(contenders)), make([]race.Samples, len(contenders))
	for i, c := range contenders {
		for times[i] = 1; min(c(times[i]), c(times[i])) < turn; {
			times[i] *= 2
		}
	}
	start := time.Now()
	for round := 0; round < minRounds || time.Since(start) < budget; round++ {
		for i, c := range contenders {
			c(1) // do not inherit another contender's cache contents
			all[i] = append(all[i], float64(c(times[i]))/float64(times[i]))
		}
	}
	return all
}
