package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// SearchExit returns the loop's one exit, if an iteration does nothing else. Otherwise it returns nil.
func (p *Plan) SearchExit() *ir.Value {
	var effects []*ir.Value
	p.Body.Walk(func(v *ir.Value) {
		if (v.Op.HasEffect() || v.Op == ir.Exit) && !p.Hoisted[v] || v.IsLoop() {
			effects = append(effects, v)
		}
	})
	changes := func(s *recur.Unchanged) bool { return !p.IsUnchanged(s.Slot) }
	if len(effects) != 1 || effects[0].Op != ir.Exit ||
		len(p.unchanged) != len(p.Carried) || slices.ContainsFunc(p.unchanged, changes) || p.NeedsScalarEpilogue {
		return nil
	}
	return effects[0]
}

// RepeatsMatch reports whether a search leaves the iteration that matches to the scalar loop, since its results
// take more than the counter. Any other gives the results itself, and leaves no iteration to run.
func (p *Plan) RepeatsMatch() bool {
	isComputed := func(v *ir.Value) bool { return p.Body.Contains(v) && v != p.Body.Index }
	exit := p.SearchExit()
	return exit != nil && (slices.ContainsFunc(exit.Carried(), isComputed) || p.uses[p.Loop.Final.ID] > 0)
}

// XorMinRegisters is the width of the one search that does not use a mask.
// A search carries the lanes that match out of its loop: as a mask, or as integers that are 0 in those lanes.
// For x == y over four registers it takes the unsigned minimum of x^y and compares that once with 0, since
// AMD's cores fill a mask register slowly. That is valid only without a tail mask.
const XorMinRegisters = 4

// MatchLanesType returns the type that holds the matching lanes of a search for cond.
func (p *Plan) MatchLanesType(cond *ir.Value, lanes int, masked bool) ir.Type {
	if p.Target.MaskRegisters && !masked && (cond.Op == ir.Eq || cond.Op == ir.FEq && slices.ContainsFunc(cond.Args, p.Uniform)) {
		k := cond.Args[0].Type.Kind
		if (k.IsInt() || k.IsFloat()) && lanes*k.Size() == XorMinRegisters*p.Target.VectorBytes {
			return ir.IntKind(k.Bits()).Vector(lanes)
		}
	}
	return ir.Bool.Vector(lanes)
}
