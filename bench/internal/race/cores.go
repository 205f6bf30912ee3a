package race

import (
	"slices"
	"sync"
	"time"
)

// Samples has a figure for each round.
type Samples []float64

// Best returns the least.
func (s Samples) Best() float64 { return slices.Min(s) }

// Median returns the middle one.
func (s Samples) Median() float64 { return slices.Sorted(slices.Values(s))[len(s)/2] }

// Rate repeats the functions side by side for a turn, and returns how many runs they finish in a nanosecond.
func Rate(turn time.Duration, runs ...func()) (total float64) {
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
