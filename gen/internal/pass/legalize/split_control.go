package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// flatten returns old values as the scalars and pieces that the old parameters or results slots hold.
func (s *splitter) flatten(values, slots []*ir.Value) (flat []*ir.Value) {
	for i, v := range values {
		if !v.Type.IsVector() {
			flat = append(flat, s.Get(v))
			continue
		}
		for part := range slices.Chunk(s.operand(v, s.widthKind(slots[i])), s.pieceLanes(slots[i])) {
			flat = append(flat, s.piece(part))
		}
	}
	return flat
}

// bind undoes flatten.
func (s *splitter) bind(slots, flat []*ir.Value) {
	next := func(int, int) *ir.Value {
		v := flat[0]
		flat = flat[1:]
		return v
	}
	for _, slot := range slots {
		if slot.Type.IsVector() {
			s.lanes[slot] = s.inParts(slot.Type.Lanes, s.pieceLanes(slot), next)
		} else {
			s.Set(slot, next(0, 0))
		}
	}
}

func (s *splitter) control(v *ir.Value) {
	switch v.Op {
	case ir.Exit:
		s.Exit(s.Get(v.Cond()), s.flatten(v.Carried(), v.Region.Owner.Results)...)
	case ir.If:
		then, otherwise := s.region(v.Regions[0], nil), s.region(v.Regions[1], nil)
		s.bind(v.Results, s.IfOf(s.Get(v.Cond()), then, otherwise).Results)
	default:
		s.loop(v)
	}
}

func (s *splitter) loop(v *ir.Value) {
	inits := s.flatten(v.Carried(), v.Results)
	body := s.region(v.Body(), inits)
	var loop *ir.Value
	if v.Op == ir.For {
		loop = s.ForOf(s.Get(v.Start()), s.Get(v.End()), v.Aux, inits, body)
		s.Set(v.Final, loop.Final)
	} else {
		loop = s.LoopOf(inits, body)
	}
	loop.Mode, loop.Entered = v.Mode, v.Entered
	s.bind(v.Results, loop.Results)
}

func (s *splitter) region(old *ir.Region, inits []*ir.Value) *ir.Region {
	return s.Mirror(old, func() []*ir.Value {
		r := s.Current()
		if old.Index != nil {
			s.Set(old.Index, s.Index(r))
		}
		for _, init := range inits {
			s.Param(r, init.Type)
		}
		s.bind(old.Params, r.Params)
		s.VisitAll(old.Ops)
		return s.flatten(old.Out, old.Owner.Results)
	})
}
