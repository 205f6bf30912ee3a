package cost

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// timing gives the latencies for chain.
type timing interface {
	latency(v *ir.Value) float64
	// waitsFor reports whether code waits for the condition of an If or a Select, and does not go on with a guess.
	waitsFor(v *ir.Value) bool
}

// chain returns the cycles that an iteration of body takes at least, since it needs what the one before it carried.
// It runs a few iterations with unlimited units, and sees how much later each ends than the last.
// Only the carried values that counts matches take part.
func chain(body *ir.Region, t timing, counts func(k int) bool) float64 {
	const warmUp, measured = 2, 2 // two, for a cycle that goes through two carried values
	ready := map[*ir.Value]float64{}
	for k, param := range body.Params {
		if counts(k) {
			ready[param] = 0
		}
	}
	if len(ready) == 0 {
		return 0
	}
	var start, end float64
	for iteration := 1; iteration <= warmUp+measured; iteration++ {
		advance(body, t, ready)
		next := map[*ir.Value]float64{}
		for k, out := range body.Out {
			if at, follows := ready[out]; follows && counts(k) {
				next[body.Params[k]], end = at, max(end, at)
			}
		}
		ready = next
		if iteration == warmUp {
			start = end
		}
	}
	return (end - start) / measured
}

// advance adds to ready the values of r that follow from those in it.
func advance(r *ir.Region, t timing, ready map[*ir.Value]float64) {
	after := func(v *ir.Value, latency float64, inputs ...*ir.Value) {
		latest := math.Inf(-1)
		for _, input := range inputs {
			if at, follows := ready[input]; follows {
				latest = max(latest, at)
			}
		}
		if latest >= 0 {
			ready[v] = latest + latency
		}
	}
	for _, v := range r.Ops {
		switch {
		case v.IsLoop(): // its own cycles are counted apart
			for k, result := range v.Results {
				after(result, 0, v.Args[k])
			}
		case v.Op == ir.If:
			for _, arm := range v.Regions {
				if arm.Role != ir.Cold {
					advance(arm, t, ready)
				}
			}
			for _, result := range v.Results {
				if t.waitsFor(v) {
					after(result, 1, append(ir.Choices(result), v.Cond())...)
				} else {
					after(result, 0, ir.Choices(result)...)
				}
			}
		case v.Op == ir.Select && !t.waitsFor(v):
			after(v, 0, ir.Choices(v)...)
		default:
			after(v, t.latency(v), v.Args...)
		}
	}
}
