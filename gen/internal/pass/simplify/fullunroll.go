package simplify

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// Limits on unwinding, in trips and in operations after it.
const (
	unwoundTrips = 12
	unwoundSize  = 640
)

// unwind replaces a Loop that constants alone steer, such as the halving steps of a tree reduction,
// by copies of its body. Inner loops must have constant bounds, so that the copies get simpler.
func (p *pass) unwind(old *ir.Value) bool {
	body := old.Body()
	trips, exit := p.constantTrips(old)
	if exit == nil || old.Mode == ir.Marked || trips*body.Size() > unwoundSize || body.Has(func(v *ir.Value) bool {
		return v.Op == ir.Barrier || v.Op == ir.Collective || v.Op == ir.Loop || isLargeArray(v) ||
			v.Op == ir.For && (v.Start().Op != ir.Const || v.End().Op != ir.Const)
	}) {
		return false
	}
	values := p.GetAll(old.Args)
	for trip := 0; ; trip++ {
		p.SetAll(body.Params, values)
		p.Hand(body.Entry, p.InBounds())
		for _, v := range body.Ops {
			if v == exit && trip == trips {
				p.SetAll(old.Results, p.GetAll(v.Carried()))
				return true
			}
			if v.Op == ir.Exit {
				p.HandTo(v, nil)
			} else {
				p.VisitAll([]*ir.Value{v})
			}
		}
		values = p.GetAll(body.Out)
	}
}

// constantTrips runs what is constant of a Loop, and returns the whole trips that it makes and the
// exit that ends it. The exit is nil if constants do not decide that soon.
func (p *pass) constantTrips(loop *ir.Value) (int, *ir.Value) {
	body := loop.Body()
	known := map[*ir.Value][]uint64{}
	lanesOf := func(values []*ir.Value) (lanes [][]uint64, all bool) {
		all = true
		for _, v := range values {
			x := known[v]
			if !body.Contains(v) && p.Get(v).Op == ir.Const {
				x = p.Get(v).Table
			}
			lanes, all = append(lanes, x), all && x != nil
		}
		return lanes, all
	}
	next, _ := lanesOf(loop.Args)
	for trip := 0; trip <= unwoundTrips; trip++ {
		clear(known)
		for k, param := range body.Params {
			known[param] = next[k]
		}
		for _, v := range body.Ops {
			args, all := lanesOf(v.Args)
			switch {
			case v.Op != ir.Exit && all && v.IsPure():
				known[v], _ = ir.Eval(v, args)
			case v.Op != ir.Exit:
			case args[len(args)-1] == nil:
				return 0, nil
			case args[len(args)-1][0] != 0:
				return trip, v
			}
		}
		next, _ = lanesOf(body.Out)
	}
	return 0, nil
}
