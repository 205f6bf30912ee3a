package schedule

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/shapes"
)

// order picks between two orders for r. The written one works on all the registers of a wide value
// in turn, which hides latency; the lazy one finishes one register's work first, which needs fewer.
func order(r *ir.Region, registers int) {
	needs := map[*ir.Value][]*ir.Value{}
	for _, v := range r.Ops {
		v.EachUse(func(used *ir.Value) {
			if used.Region == r && used.Op != ir.Param {
				needs[v] = append(needs[v], used.Definer())
			}
		})
	}
	written := arrange(r, needs, func(v *ir.Value) bool {
		return !v.Type.IsVector() || !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Type.IsVector() && arg.Op != ir.Const })
	})
	if crowd := pressure(r, written, needs); crowd > registers/2 {
		if lazy := arrange(r, needs, func(*ir.Value) bool { return true }); pressure(r, lazy, needs) < crowd {
			written = lazy
		}
	}
	r.Ops = written
}

// arranger lists operations, putting off some until just before their first use.
type arranger struct {
	needs   map[*ir.Value][]*ir.Value
	placed  map[*ir.Value]bool
	list    []*ir.Value
	waiting []shapes.Access // loads that have been put off
}

// maxWaiting keeps the search for clobbered loads linear.
const maxWaiting = 256

func arrange(r *ir.Region, needs map[*ir.Value][]*ir.Value, mayWait func(*ir.Value) bool) []*ir.Value {
	a := arranger{needs: needs, placed: map[*ir.Value]bool{}}
	for i, v := range r.Ops {
		switch {
		case v.Op == ir.Load && len(a.waiting) < maxWaiting:
			a.waiting = append(a.waiting, shapes.AccessOf(v))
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
	a.waiting = slices.DeleteFunc(a.waiting, func(load shapes.Access) bool { return a.placed[load.Value] })
	if !v.Has(func(op *ir.Value) bool { return op.Op.Writes() }) {
		a.place(v)
		return
	}
	clobbered := func(load shapes.Access) bool {
		return !a.placed[load.Value] && (v.Op != ir.Store || !load.Apart(shapes.AccessOf(v)))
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
		a.list = append(a.list, v)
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
