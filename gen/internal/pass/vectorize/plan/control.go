package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// NeedsActiveLane reports whether v's vector form acts without looking at the mask.
func (p *Plan) NeedsActiveLane(v *ir.Value) bool {
	switch {
	case p.Invariant[v] || p.Hoisted[v]:
		return false
	case v.Op == ir.Load:
		return !p.Speculative[v] && p.Uniform(v.Args[1]) || p.AccessOf[v] != nil && (p.AccessOf[v].Table.isLoadedInLoop() || p.AccessOf[v].Cursor != nil)
	case v.Op == ir.Store:
		return p.AccessOf[v].IsAffine() && p.AccessOf[v].Stride == 0
	}
	return v.IsLoop() || v.Op.IsDivision() && !v.IsPure() && !p.Varies(v)
}

// CountedByLane returns nil unless a lane leaves only at the top of an iteration, once a counter that rises from lane to lane
// reaches an end that all share. Ops is the rest of the body.
func (p *Plan) CountedByLane(loop *ir.Value) (counter, end *ir.Value, ops []*ir.Value) {
	body, exits := loop.Body(), loop.Exits()
	switch {
	case loop.Op == ir.For && len(exits) == 0 && p.uses[loop.Final.ID] == 0:
		counter, end, ops = body.Index, loop.End(), body.Ops
	case loop.Op == ir.Loop && len(exits) == 1 && exits[0].Cond().Op == ir.LeS:
		at := slices.Index(body.Ops, exits[0])
		end, counter, ops = exits[0].Cond().Args[0], exits[0].Cond().Args[1], slices.Delete(slices.Clone(body.Ops), at, at+1)
		if !slices.Contains(body.Params, counter) || !ir.All(body.Ops[:at], (*ir.Value).IsPure) {
			return nil, nil, nil
		}
	default:
		return nil, nil, nil
	}
	if s := p.Shapes[counter]; s.Varying || s.Stride <= 0 || !StrideCannotOverflow(s.Stride) || counter.Type.Kind != ir.I64 || !p.Uniform(end) || body.Contains(end) {
		return nil, nil, nil
	}
	return counter, end, ops
}
