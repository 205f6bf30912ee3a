// Package preempt makes long loops poll, so that the collector and the scheduler never wait long.
package preempt

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/shapes"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Costs are in units of about one instruction.
const (
	unpolledCost = 1 << 16 // the most that a loop may spend between polls
	shortTrips   = 8       // assumed of an ir.Short loop
	registerSize = 32
)

// Run adds polls to f.
func Run(f *ir.Func) *ir.Func {
	p := &poller{Copier: simplify.NewCopier(f), ranges: shapes.RangesOf(f), tripCost: map[*ir.Value]int64{}}
	p.cost(f.Body)
	p.Visit = p.visit
	return p.Run(f)
}

type poller struct {
	*ir.Copier
	ranges   *shapes.Ranges
	tripCost map[*ir.Value]int64 // of the loops that must poll
}

// cost returns what r spends that no poll inside it accounts for.
func (p *poller) cost(r *ir.Region) int64 {
	total := int64(1)
	for _, v := range r.Ops {
		total += 1 + int64(v.Type.Size()/registerSize)
		if v.Op == ir.If {
			total += max(p.cost(v.Regions[0]), p.cost(v.Regions[1]))
		}
		if !v.IsLoop() {
			continue
		}
		switch trip := p.cost(v.Body()); {
		case v.Mode == ir.Short && v.Op == ir.Loop: // it seldom makes a second trip
			total += trip
		case v.Mode == ir.Short:
			total += trip * shortTrips
		case v.Op == ir.For && p.ranges.TripsInPlace(v) <= unpolledCost/trip:
			total += trip * p.likelyTrips(v)
		default:
			p.tripCost[v] = trip
		}
	}
	return total
}

// likelyTrips discounts a bound that comes from ranges alone: charging all of it would yield far too often.
func (p *poller) likelyTrips(loop *ir.Value) int64 {
	trips := p.ranges.TripsInPlace(loop)
	if loop.Start().Op == ir.Const && loop.End().Op == ir.Const {
		return trips
	}
	return min(trips, max(shortTrips, trips/16))
}

func (p *poller) visit(old *ir.Value) {
	cost, polls := p.tripCost[old]
	if !polls && old.Op == ir.For && old.End().Op != ir.Const && p.ranges.TripsInPlace(old) <= shortTrips {
		// It takes up a remainder. Padding it to an alignment would cost more than it gains.
		p.Copy(old)
		p.Get(old.Final).Owner.Mode = ir.Short
		return
	}
	if !polls {
		p.Copy(old)
		return
	}
	p.SetLoop(old, p.Rebuild(old, p.GetAll(old.Carried()), func(carried []*ir.Value) []*ir.Value {
		p.SetAll(old.Body().Params, carried)
		next := p.Inline(old.Body())
		p.Op(ir.Poll, ir.Type{}, p.Int(cost))
		return next
	}))
}
