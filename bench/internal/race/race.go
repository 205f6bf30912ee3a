// Package race times calls against each other. They take short turns and the best turn counts, so a busy machine changes little.
package race

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// turn is short so that some turns of each contender pass without an interruption.
const turn = 150 * time.Microsecond

// Race is a contest under way.
type Race struct {
	// Best has each contender's nanoseconds for one call, or +Inf until it has run.
	Best []float64

	calls   []func()
	repeats []int
}

// New enters our call and then the peers'. A peer that lacks the operation is nil.
func New(calls ...func()) *Race {
	r := &Race{Best: make([]float64, len(calls)), calls: calls, repeats: make([]int, len(calls))}
	for i, call := range calls {
		r.Best[i] = math.Inf(1)
		if call != nil {
			r.repeats[i] = 1 + int(float64(turn)/min(timeOf(call, 10), timeOf(call, 10), timeOf(call, 10)))
		}
	}
	return r
}

// Round gives each contender a turn. It shuffles them, since the first finds the caches colder than the last does.
func (r *Race) Round() {
	for _, i := range rand.Perm(len(r.calls)) {
		if call := r.calls[i]; call != nil {
			call() // brings back the operands
			r.Best[i] = min(r.Best[i], timeOf(call, r.repeats[i]))
		}
	}
}

// Ratio is our speed over that of the fastest peer.
func (r *Race) Ratio() float64 { return slices.Min(r.Best[1:]) / r.Best[0] }

func timeOf(call func(), repeats int) float64 {
	start := time.Now()
	for range repeats {
		call()
	}
	return float64(time.Since(start)) / float64(repeats)
}
