package cost

import (
	"math"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// updatesAtWorst is the share of its predicted speed that is left to a loop with updates if they often meet.
// Their indices come late, by way of the frame, so the core must guess which loads follow which stores.
const updatesAtWorst = 0.7

// update prices what runs lane after lane at the end of a vector iteration.
func (l *vectorLoop) update(b *bill, u *plan.Updates) {
	if f := u.Fold; f != nil {
		l.fold(b, f)
		return
	}
	lane, share := l.newBill(), 1.0
	scalar := &scalarLoop{model: l.model}
	l.plan.Body.Walk(func(v *ir.Value) {
		switch {
		case l.plan.BranchesUpdates(v):
			lane.scalar(target.Branch, 1)
		case !l.plan.IsUpdate(v) || l.plan.Hoisted[v]:
		case v.Op == ir.Store:
			lane.scalar(target.Store, 1)
		case l.demand[v] > 0:
			scalar.operation(&lane, v)
		}
	})
	for _, v := range u.Inputs {
		b.vector(target.Store, l.registersOf(v.Type.Size()))
		lane.scalar(target.Load, 1)
	}
	if u.Region != l.plan.Body { // a loop goes over the bits of a mask, and its end is hard to predict
		const mispredicted = 12
		share = l.taken
		lane.scalar(target.Simple, 3)
		lane.scalar(target.Branch, 1)
		b.apart += mispredicted * 4 * share * (1 - share)
	}
	b.add(lane, share*float64(l.lanes))
}

func (l *vectorLoop) fold(b *bill, f *plan.Fold) {
	n := l.registersOf(int(f.Store.Size))
	if int64(f.Store.Accessed().Kind.Bits()) == f.Pattern.Period && (f.Shift != nil || l.plan.IsOfCounter(f.Term)) {
		b.vector(target.Transfer, 2+float64(l.lanes)/16) // the bits of a mask
	} else {
		b.vector(target.Shuffle, 2*n+math.Log2(float64(f.Pattern.Period)))
		b.vector(target.Simple, n)
	}
	b.vector(target.Load, 1)
	l.whole(b, f.Store, math.Ceil(n/float64(f.Pattern.Period)), l.plan.Updates.Region != l.plan.Body)
}

// repeats reports whether v has the same lanes in every vector iteration, since it follows from indices such as i%8.
func (l *vectorLoop) repeats(v *ir.Value, depth int) bool {
	if f := l.plan.Periodic[v]; f != nil {
		return f.Repeats() && f.Period <= int64(l.lanes)
	}
	return depth > 0 && v.IsPure() && len(v.Args) > 0 && ir.All(v.Args, func(arg *ir.Value) bool {
		return !l.plan.Body.Contains(arg) || l.plan.Invariant[arg] || l.repeats(arg, depth-1)
	})
}

// repeatDepth is how far repeats looks.
const repeatDepth = 4
