// Package preempt makes long loops poll, so that the collector and the scheduler never wait long.
package preempt

import (
	"math"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Costs are in units of about one instruction.
const (
	unpolledCost = 1 << 16 // the most that a loop may spend between polls
	shortTrips   = 8       // assumed of an ir.Short loop
	discount     = 16
	registerSize = 32
)

// Run adds polls to f.
func Run(f *ir.Func) *ir.Func {
	p := &poller{Copier: simplify.NewCopier(f), ranges: ranges.Analyze(f), tripCost: map[*ir.Value]int64{}}
	p.cost(f.Body)
	p.Visit = p.visit
	return p.Run(f)
}

type poller struct {
	*ir.Copier
	ranges   *ranges.Analysis
	tripCost map[*ir.Value]int64 // of the loops that must poll
}

// spending is what some code spends that no poll inside it accounts for.
type spending struct {
	most int64
	// likely is what it is charged. Charging all that ranges allow would yield far too often, but
	// likely >= most/discount at any depth of nesting, so the polls are at most that much further apart.
	likely int64
}

func (s spending) plus(t spending) spending { return spending{s.most + t.most, s.likely + t.likely} }

func (s spending) times(n int64) spending { return spending{s.most * n, s.likely * n} }

func (p *poller) cost(r *ir.Region) spending {
	total := spending{1, 1}
	for _, v := range r.Ops {
		own := 1 + int64(v.Type.Size()/registerSize)
		total = total.plus(spending{own, own})
		if v.Op == ir.If {
			then, otherwise := p.cost(v.Regions[0]), p.cost(v.Regions[1])
			total = total.plus(spending{max(then.most, otherwise.most), max(then.likely, otherwise.likely)})
		} else if v.IsLoop() {
			total = total.plus(p.loopCost(v))
		}
	}
	return total
}

// loopCost also decides whether the loop must poll.
func (p *poller) loopCost(loop *ir.Value) spending {
	trip, trips := p.cost(loop.Body()), int64(math.MaxInt64)
	switch {
	case loop.Mode == ir.Short && loop.Op == ir.Loop: // it seldom makes a second trip
		return trip
	case loop.Mode == ir.Short:
		trips = shortTrips
	case loop.Op == ir.For:
		trips = p.ranges.TripsInPlace(loop)
	}
	if trips > unpolledCost/trip.most {
		p.tripCost[loop] = trip.likely
		if len(loop.Exits()) > 0 { // the trip that exits does not get to its poll
			return trip
		}
		return spending{}
	}
	all := trip.times(trips)
	if loop.Start().Op != ir.Const || loop.End().Op != ir.Const {
		all.likely = max(trip.likely*min(trips, shortTrips), all.most/discount)
	}
	return all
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
