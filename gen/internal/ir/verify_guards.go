package ir

import (
	"errors"
	"slices"
)

// The ways in which an operation can be away from what makes it safe.
var (
	ErrNoGuard    = errors.New("it can fault, and names no guard")
	ErrAboveGuard = errors.New("it does not come after its guard")
	ErrWrongLanes = errors.New("it runs in lanes that did not pass its guard")
)

func (s *scope) verifyGuards(v *Value) error {
	if v.NeedsGuard() && len(v.Guards) == 0 {
		return ErrNoGuard
	}
	for _, g := range v.Guards {
		if !s.has(g.At) {
			return ErrAboveGuard
		}
		if g.Lanes != nil && !s.staysIn(v, g.Lanes) {
			return ErrWrongLanes
		}
	}
	return nil
}

// staysIn reports whether v acts only for the lanes of mask. A scalar acts for them if one of them is set.
func (s *scope) staysIn(v, mask *Value) bool {
	within := func(m *Value) bool { return m.narrows(func(outer *Value) bool { return outer == mask }) }
	last := v.Args[len(v.Args)-1]
	switch {
	case !v.Accessed().IsVector():
		return mask.neverEmpty() || slices.ContainsFunc(s.occupied, within)
	case v.Op.IsDivision():
		return last.Op == Select && last.Args[2].Is(1) && within(last.Args[0])
	}
	return v.Op != Load && v.Op != Store && within(last)
}

func (v *Value) neverEmpty() bool { return v.Op == Active && v.Aux == NeverEmpty }

// learn notes the masks that have a set lane where cond is holds.
func (s *scope) learn(cond *Value, holds bool) {
	switch {
	case cond.Op == Not:
		s.learn(cond.Args[0], !holds)
	case !holds:
	case cond.Op == And:
		s.learn(cond.Args[0], true)
		s.learn(cond.Args[1], true)
	case cond.Op == AndNot:
		s.learn(cond.Args[0], true)
	case cond.Op == MaskAny, cond.Op == Extract:
		s.occupied = append(s.occupied, cond.Args[0])
	}
}

// learnCarried notes each mask that enters a loop with a set lane, and is tested for one whenever it has changed.
func (s *scope) learnCarried(loop *Value) {
	body := loop.Body()
	for k, param := range body.Params {
		if param.Type.Kind != Bool || !param.Type.IsVector() {
			continue
		}
		first, next := loop.Args[k], body.Out[k]
		leavesIfEmpty := func(exit *Value) bool {
			cond := exit.Cond()
			return cond.Op == Not && cond.Args[0].Op == MaskAny && cond.Args[0].Args[0] == next
		}
		startsSet := first.Is(1) || first.neverEmpty() || slices.Contains(s.occupied, first)
		if startsSet && (next == param || slices.ContainsFunc(loop.Exits(), leavesIfEmpty)) {
			s.occupied = append(s.occupied, param)
		}
	}
}
