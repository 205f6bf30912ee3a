package schedule

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/carry"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// order picks between two orders for r. The written one works on all the registers of a wide value
// in turn, which hides latency; the lazy one finishes one register's work first, which needs fewer.
func order(r *ir.Region, t *target.Target) {
	needs := map[*ir.Value][]*ir.Value{}
	for _, v := range r.Ops {
		v.EachUse(func(used *ir.Value) {
			if used.Region == r && used.Op != ir.Param {
				needs[v] = append(needs[v], used.Definer())
			}
		})
	}
	eager := rareTests(r, needs)
	written := arrange(r, needs, eager, func(v *ir.Value) bool {
		return !v.Type.IsVector() && !takesCarry(v) || v.Type.IsVector() && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Type.IsVector() && arg.Op != ir.Const })
	})
	if crowd := pressure(r, written, needs); crowd > t.VectorRegisters/2 {
		lazy := arrange(r, needs, eager, func(*ir.Value) bool { return true })
		if pressure(r, lazy, needs) < crowd && cycles(r, lazy, needs, t) < worthRegisters*cycles(r, written, needs, t) {
			written = lazy
		}
	}
	r.Ops = written
}

// takesCarry reports whether v adds or subtracts the carry of a sum. As it is written, the flag is likely to hold that still.
func takesCarry(v *ir.Value) bool {
	isSum := func(v *ir.Value) bool { return v.Op == ir.Add || v.Op == ir.Sub }
	return isSum(v) && slices.ContainsFunc(v.Args, func(x *ir.Value) bool {
		return carry.Is(x) || isSum(x) && carry.Is(x.Args[0]) && x.Args[1].Op == ir.Const
	})
}

// worthRegisters is how much slower the lazy order may seem. It leaves registers for a loop's invariants.
const worthRegisters = 1.1

// rareTests finds the operations that only decide whether a rare branch is taken, and lists them by their inputs.
// Doing them at once ends those inputs' lives early.
func rareTests(r *ir.Region, needs map[*ir.Value][]*ir.Value) map[*ir.Value][]*ir.Value {
	tests, other := map[*ir.Value][]*ir.Value{}, map[*ir.Value]bool{}
	for _, out := range r.Out {
		other[out] = true
	}
	for _, v := range slices.Backward(r.Ops) {
		isTest := v.IsPure() && !other[v] && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Type.IsVector() })
		for i, need := range needs[v] {
			switch {
			case isTest:
				tests[need] = append(tests[need], v)
			case v.Op == ir.If && v.Regions[0].Role == ir.Cold && i == 0 && need == v.Cond():
			case v.Type.IsVector() || !v.IsPure() || other[v]:
				other[need] = true
			}
		}
	}
	return tests
}

// arranger lists operations, putting off some until just before their first use.
type arranger struct {
	needs   map[*ir.Value][]*ir.Value
	eager   map[*ir.Value][]*ir.Value // what to place as soon as it can be, by its inputs
	placed  map[*ir.Value]bool
	listed  map[*ir.Value]bool // placed, and no longer waiting for its needs
	list    []*ir.Value
	waiting []alias.Access // loads that have been put off
}

// maxWaiting keeps the search for clobbered loads linear.
const maxWaiting = 256

func arrange(r *ir.Region, needs, eager map[*ir.Value][]*ir.Value, mayWait func(*ir.Value) bool) []*ir.Value {
	a := arranger{needs: needs, eager: eager, placed: map[*ir.Value]bool{}, listed: map[*ir.Value]bool{}}
	for i, v := range r.Ops {
		switch {
		case v.Op == ir.Load && len(a.waiting) < maxWaiting:
			a.waiting = append(a.waiting, alias.AccessOf(v))
		case !v.IsPure() || !mayWait(v):
			a.placeInOrder(v, r.Ops[i:])
		}
	}
	for _, out := range r.Out {
		if out.Region == r && out.Op != ir.Param {
			a.place(out.Definer())
		}
	}
	for _, v := range r.Ops {
		a.place(v)
	}
	return a.list
}

// placeInOrder places v, the first of rest, after the waiting loads whose memory it may change.
func (a *arranger) placeInOrder(v *ir.Value, rest []*ir.Value) {
	a.waiting = slices.DeleteFunc(a.waiting, func(load alias.Access) bool { return a.placed[load.Value] })
	if !v.Has(func(op *ir.Value) bool { return op.Op.Writes() }) {
		a.place(v)
		return
	}
	clobbered := func(load alias.Access) bool {
		return !a.placed[load.Value] && (v.Op != ir.Store || !load.Apart(alias.AccessOf(v)))
	}
	a.placeNeeds(v)
	// Computing the next stores' values first lets those loads fold into their users.
	for _, next := range rest {
		if !slices.ContainsFunc(a.waiting, clobbered) || next.Op != ir.Store && !next.IsPure() {
			break
		}
		if next.Op == ir.Store {
			a.placeNeeds(next)
		}
	}
	for _, load := range a.waiting {
		if clobbered(load) {
			a.place(load.Value)
		}
	}
	a.place(v)
}

func (a *arranger) place(v *ir.Value) {
	if !a.placed[v] {
		a.placed[v] = true
		a.placeNeeds(v)
		a.list, a.listed[v] = append(a.list, v), true
		for _, test := range a.eager[v] {
			if ir.All(a.needs[test], func(need *ir.Value) bool { return a.listed[need] || need.Op == ir.Const }) {
				a.place(test)
			}
		}
	}
}

// placeNeeds places loads last, next to the operation that may take them as operands.
func (a *arranger) placeNeeds(v *ir.Value) {
	for _, loads := range []bool{false, true} {
		for _, need := range a.needs[v] {
			if (need.Op == ir.Load) == loads {
				a.place(need)
			}
		}
	}
}
