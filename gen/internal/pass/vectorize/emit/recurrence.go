package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// recurrence is the vector form of one or more of the loop's carried values. It has a state, which a
// vector loop carries in their place.
type recurrence interface {
	// start returns the state, given the scalar values of all that the old loop carries.
	start(e *emitter, scalars []*ir.Value) []*ir.Value
	// enter gives the old parameters their lanes.
	enter(e *emitter, state []*ir.Value)
	// advance returns the state after the body.
	advance(e *emitter, state []*ir.Value) []*ir.Value
	// finish updates the scalar values.
	finish(e *emitter, state, scalars []*ir.Value)
}

// addRecurrences gives each of the plan's recurrences the code that carries it.
func (b *loopBuilder) addRecurrences() {
	for _, r := range b.plan.Carried {
		b.carried = append(b.carried, b.newRecurrence(r))
	}
}

func (b *loopBuilder) newRecurrence(r recur.Recurrence) recurrence {
	switch r := r.(type) {
	case *recur.Sum:
		return newSum(r)
	case *plan.CountByPopcount:
		return &countByPopcount{sum{r.Sum}, r.Condition}
	case *plan.CountInLanes:
		return &countInLanes{countByPopcount{sum{r.Sum}, r.Condition}}
	case *recur.Reduction:
		return &reduction{r}
	case *recur.Induction:
		return &induction{r}
	case *recur.AnyOf:
		return &anyOf{reduction{&recur.Reduction{Slot: r.Slot}}, r.SetTo}
	case *plan.ArgExtremePerLane:
		return &argExtremePerLane{argExtreme: argExtreme{r.ArgExtreme}, form: r}
	case *plan.ArgExtremeScalar:
		return &argExtremeScalar{argExtreme{r.ArgExtreme}, r.Recomputed}
	case *recur.Scan:
		s := &scan{Scan: r}
		if slices.Contains(b.plan.Scans, r) {
			b.scans = append(b.scans, s)
		}
		return s
	case *plan.Horner:
		return &horner{r.Linear}
	case *recur.Alternating:
		return &alternating{Alternating: r}
	case *recur.Seldom:
		b.seldom = &seldom{Seldom: r}
		return b.seldom
	case *recur.Unchanged:
		u := &assumedUnchanged{Unchanged: r}
		b.unchanged = append(b.unchanged, u)
		return u
	case *plan.CompressBuffer:
		buffer := &compressBuffer{compressIndex: b.compressIndex(r.Scan), access: r.Access}
		b.buffers = append(b.buffers, buffer)
		return buffer
	}
	panic("emit: unknown recurrence")
}
