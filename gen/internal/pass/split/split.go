// Package split cuts a loop that is to be vectorised into pieces in which a branch always goes one way.
// A test of the counter, such as l < s, becomes a bound, and an invariant test moves outside.
package split

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

const (
	maxRounds = 6
	maxShared = 48  // operations outside the branch, which every piece repeats
	maxGuards = 2   // in a loop over items whose pieces will each need stages and a tail
	maxGrowth = 400 // operations that a function may gain in all
)

// Run splits the loops of f, by one test each in each round.
func Run(f *ir.Func) *ir.Func {
	f = byInterior(intoBlocks(byOverlap(f)))
	limit := f.Body.Size() + maxGrowth
	for range maxRounds {
		s := &splitter{Copier: simplify.NewCopier(f), ranges: ranges.Analyze(f), room: limit - f.Body.Size()}
		s.Visit = s.visit
		pieces := s.Run(f)
		if !s.changed {
			break
		}
		f = simplify.Run(pieces)
	}
	return byCrossing(f)
}

type splitter struct {
	*ir.Copier
	ranges  *ranges.Analysis
	room    int
	changed bool
	inside  bool      // a spread loop, whose inner loops are not spread
	settled *ir.Value // the test that the current piece has decided
}

func (s *splitter) visit(old *ir.Value) {
	switch {
	case old == s.settled:
	case !old.Spreads() || s.inside || old.Mode == ir.Items && isAtEdge(old):
		s.Copy(old)
	default:
		s.inside = true
		test := s.choose(old)
		s.changed = s.changed || test != nil
		switch {
		case test == nil:
			s.Copy(old)
		case old.Body().Contains(test):
			s.byCounter(old, test)
		default:
			s.byInvariant(old, test)
		}
		s.inside, s.settled = false, nil
	}
}

func touchesMemory(v *ir.Value) bool { return v.Op.Reads() || v.Op.HasEffect() }

// choose returns a test that guards memory accesses at the top of the loop's body, or nil.
func (s *splitter) choose(loop *ir.Value) *ir.Value {
	body := loop.Body()
	guards := slices.DeleteFunc(slices.Clone(body.Ops), func(v *ir.Value) bool { return v.Op != ir.If || !v.Has(touchesMemory) })
	if len(loop.Exits()) > 0 || loop.Mode == ir.Items && !hasConstantBounds(loop) && len(guards) > maxGuards {
		return nil
	}
	for _, v := range guards {
		shared := body.Size() - v.Regions[0].Size() - v.Regions[1].Size()
		test := s.testIn(v.Cond(), body)
		if test == nil || shared > maxShared || s.foldsAway(loop, v, test) {
			continue
		}
		// A test that does not decide the branch alone may leave both arms in a piece.
		growth := 2*shared + min(v.Regions[0].Size(), v.Regions[1].Size())
		if growth <= s.room {
			s.room -= growth
			return test
		}
	}
	return nil
}

// foldsAway reports whether a branch only guards a load of a group's own memory, by a mask that will be a constant
// in each trip. Left whole, the loop keeps its stores aligned, and the next loop can take their values from registers.
func (s *splitter) foldsAway(loop, branch, test *ir.Value) bool {
	ofCounter := func(v *ir.Value) bool { return v.Op == ir.Const || v == loop.Body().Index }
	return loop.Mode == ir.Items && hasConstantBounds(loop) && test == branch.Cond() && ir.All(test.Args, ofCounter) &&
		!branch.Has(func(v *ir.Value) bool {
			return v.Op.Writes() || v.IsLoop() || v.Op.Reads() && alias.IsGlobal(v.Args[0])
		})
}

func hasConstantBounds(loop *ir.Value) bool {
	return loop.Start().Op == ir.Const && loop.End().Op == ir.Const
}

func (s *splitter) testIn(cond *ir.Value, body *ir.Region) *ir.Value {
	switch {
	case !body.Contains(cond):
		return cond
	case cond.Op == ir.And || cond.Op == ir.Or || cond.Op == ir.Not:
		for _, arg := range cond.Args {
			if test := s.testIn(arg, body); test != nil {
				return test
			}
		}
	case cond.Op >= ir.Eq && cond.Op <= ir.LeU:
		moving := slices.IndexFunc(cond.Args, body.Contains)
		slope, linear := affine.Slope(cond.Args[moving], body)
		crossesZero := s.ranges.Of(cond.Args[moving]).Lo < 0 && (cond.Op == ir.LtU || cond.Op == ir.LeU)
		if linear && slope > 0 && !crossesZero && !body.Contains(cond.Args[1-moving]) {
			return cond
		}
	}
	return nil
}

// piece adds the part of loop from start to end, in which test is holds.
func (s *splitter) piece(loop, test *ir.Value, holds bool, start, end *ir.Value, carried []*ir.Value) *ir.Value {
	s.settled = test
	s.Set(test, s.Bool(holds))
	s.Pos = loop.Pos
	return s.CopyFor(loop, start, end, carried)
}

func (s *splitter) byInvariant(loop, test *ir.Value) {
	cond, carried := s.Get(test), s.GetAll(loop.Carried())
	whole := func(holds bool) func() []*ir.Value {
		return func() []*ir.Value {
			return s.piece(loop, test, holds, s.Get(loop.Start()), s.Get(loop.End()), carried).Defs()
		}
	}
	s.SetAll(loop.Defs(), s.If(cond, whole(true), whole(false)))
	s.Set(test, cond)
}

func (s *splitter) byCounter(loop, test *ir.Value) {
	body, start := loop.Body(), s.Get(loop.Start())
	end := s.Do(ir.MaxS, start, s.Get(loop.End()))
	moving := slices.IndexFunc(test.Args, body.Contains)
	slope, _ := affine.Slope(test.Args[moving], body)
	first, bound := affine.At(s.Copier, body, start).Value(test.Args[moving]), s.Get(test.Args[1-moving])
	// until returns where the rising side first fails to be op the bound.
	until := func(op ir.Op, bound *ir.Value) *ir.Value {
		return s.Do(ir.Add, start, s.Do(ir.MinU, s.Do(ir.Sub, end, start), affine.TripsWhile(s.Builder, op, first, bound, slope, 0)))
	}
	trueEnd := end
	if s.ranges.Of(test.Args[moving]) == ranges.Full(ir.I64) {
		// The pieces stop short of where that side may wrap; a plain loop has what follows.
		end = until(ir.LtS, s.Int(math.MaxInt64))
	}
	cuts, holds := []*ir.Value{start, nil, end}, moving == 0
	switch {
	case test.Op == ir.Eq || test.Op == ir.Ne:
		cuts, holds = []*ir.Value{start, until(ir.LtS, bound), until(ir.LeS, bound), end}, test.Op == ir.Ne
	case moving == 0:
		cuts[1] = until(test.Op, bound)
	default:
		cuts[1] = until(predicate.Inverse(test.Op), bound)
	}
	carried := s.GetAll(loop.Carried())
	for i := range len(cuts) - 1 {
		piece := s.piece(loop, test, holds, cuts[i], cuts[i+1], carried)
		if len(cuts) == 4 && i == 1 {
			keepScalar(piece, ir.Short)
		}
		carried, holds = piece.Results, !holds
	}
	if end != trueEnd {
		s.settled = nil
		rest := s.CopyFor(loop, end, trueEnd, carried)
		keepScalar(rest, ir.Plain)
		carried = rest.Results
	}
	s.SetAll(loop.Results, carried)
	s.Set(loop.Final, trueEnd)
}

// keepScalar gives a new piece a mode that is not spread. Marks inside it meant nothing, and must not come to life.
func keepScalar(piece *ir.Value, mode ir.LoopMode) {
	piece.Mode = mode
	piece.Body().Walk(func(v *ir.Value) {
		if v.Mode == ir.Marked {
			v.Mode = ir.Plain
		}
	})
}
