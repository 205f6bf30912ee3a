// Package parallel is the runtime of //lanes:parallel.
//
// A twin first calls the assembly to probe, which runs a short loop there and then. For a long one, the assembly describes
// the memory that it would touch, and the inspector tests that for independence. Then the range is cut into chunks, which
// the caller and the helpers of a queue run, and a last call merges what they have carried.
package parallel

import (
	"math"
	"sync/atomic"

	"github.com/lanes/lanes/internal/loopframe"
	"github.com/lanes/lanes/internal/loopwatch"
)

// Shape is what the compiler knows of a loop.
type Shape struct {
	Depth  int                       // the loops that form its range
	Lanes  [loopframe.MaxDepth]int64 // the iterations that each takes at once, at least 1
	Slots  int                       // the values that it carries
	Tables int
	Gain   float64 // its predicted speed over scalar code
	// Unsure says that its Work is a guess, since an inner loop's length depends on data.
	Unsure bool
	// Rounds says that the way in which it is cut may change the last bits of floats.
	Rounds bool
}

// Times, in nanoseconds.
const (
	perInstruction = 0.125
	longLoop       = 4000 // what repays a launch
	longShare      = 1500 // what repays one more worker
	perTouch       = 100  // to list and test one
)

// Pace is what has been measured of a loop whose Work is a guess. The zero value knows nothing.
type Pace struct{ limit atomic.Uint64 }

// longWork returns the Work that has taken longLoop, or 0.
func (p *Pace) longWork() float64 { return math.Float64frombits(p.limit.Load()) }

func (p *Pace) learn(work, duration float64) {
	p.limit.Store(math.Float64bits(work * longLoop / max(duration, 1)))
}

func (p *Pace) forget() { p.limit.Store(0) }

// Limit returns the Work from which a loop is long.
func (s *Shape) Limit(pace *Pace) float64 {
	switch {
	case loopwatch.Forced.Load(), s.Unsure && s.Rounds:
		return 0
	case s.Unsure:
		return pace.longWork()
	}
	return longLoop / perInstruction * s.Gain
}

// duration returns how long a loop may take on one core. It does not depend on what has been measured.
func (s *Shape) duration(work float64) float64 {
	const doubt, forced = 64, 1 << 24
	switch {
	case loopwatch.Forced.Load():
		return forced
	case s.Unsure:
		return work * doubt * perInstruction
	}
	return work * perInstruction / s.Gain
}

// workers returns how many cores a loop can use.
func (s *Shape) workers(work float64, pace *Pace) float64 {
	expected := s.duration(work)
	if s.Unsure && !loopwatch.Forced.Load() {
		expected = work / pace.longWork() * longLoop
	}
	if expected < longLoop {
		return 1
	}
	return expected / longShare
}
