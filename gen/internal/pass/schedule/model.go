package schedule

import (
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A rough out-of-order core, enough to tell which of two orders is faster.
const (
	window      = 48      // vector operations that can wait for their operands
	issueCycles = 1.0 / 3 // of one vector operation
	spillCycles = 1.0     // for each vector that finds no register
	// A carried vector that finds no register goes through memory on its own critical path.
	carriedSpillCycles = 4.0
)

// latency reads the class of an instruction from its name.
func latency(v *ir.Value, costs *target.Costs) float64 {
	switch {
	case v.Op != ir.Native:
		return 0
	case strings.Contains(v.Name, "DIV") || strings.Contains(v.Name, "SQRT"):
		return costs.Vector[target.FloatDivide].Latency
	case v.Type.Kind.IsFloat() || strings.Contains(v.Name, "MUL"):
		return costs.Vector[target.Float].Latency
	}
	return costs.Vector[target.Simple].Latency
}

// cycles estimates the time that a run of r takes in the order of list, when runs follow one another.
func cycles(r *ir.Region, list []*ir.Value, needs map[*ir.Value][]*ir.Value, t *target.Target) float64 {
	const runs = 3
	ready := map[*ir.Value]float64{}
	var waiting []float64 // when each operation in the window starts, in rising order
	now, afterFirst := 0.0, 0.0
	for run := range runs {
		for _, v := range list {
			start := now
			for _, need := range needs[v] {
				start = max(start, ready[need])
			}
			ready[v] = start + latency(v, t.Costs)
			if v.Op != ir.Native {
				continue
			}
			at, _ := slices.BinarySearch(waiting, start)
			waiting, now = slices.Insert(waiting, at, start), now+issueCycles
			if len(waiting) > window {
				waiting, now = waiting[1:], max(now, waiting[0])
			}
		}
		if run == 0 {
			afterFirst = now
		}
	}
	cost := spillCycles
	if slices.ContainsFunc(r.Params, func(p *ir.Value) bool { return p.Type.IsVector() }) {
		cost = carriedSpillCycles
	}
	return (now-afterFirst)/(runs-1) + cost*float64(max(0, pressure(r, list, needs)-t.VectorRegisters))
}

// pressure returns the most vectors of r's own that are live at once in list.
func pressure(r *ir.Region, list []*ir.Value, needs map[*ir.Value][]*ir.Value) int {
	live, most := map[*ir.Value]bool{}, 0
	note := func(v *ir.Value) {
		if v.Region == r && v.Type.IsVector() && v.Op != ir.Const {
			live[v] = true
		}
	}
	for _, out := range r.Out {
		note(out)
	}
	for _, v := range slices.Backward(list) {
		delete(live, v)
		for _, need := range needs[v] {
			note(need)
		}
		for _, arg := range v.Args {
			note(arg)
		}
		most = max(most, len(live))
	}
	return most
}
