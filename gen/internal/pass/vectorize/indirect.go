package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// indirection is a load such as table[index[i]], whose index comes straight from memory and serves it alone.
// Without a fast gather it is best done a lane at a time from the start: each index is loaded as a scalar,
// checked and used, and never passes through a vector. Every lane must be active.
type indirection struct {
	index *access
	check *ir.Value
}

func (p *plan) hasFastGathers() bool { return p.target.Extras.Has(target.FastGathers) }

func (p *plan) indirectionOf(a *access) *indirection {
	if p.hasFastGathers() && a.size >= 4 || p.hasDryRun() || a.Region != p.body || len(a.varyingPart.Terms) != 1 || p.isPrivate(a.ptr()) {
		return nil
	}
	position := a.varyingPart.Terms[0].Value
	loaded := position
	if loaded.Op == ir.SExt || loaded.Op == ir.ZExt {
		loaded = loaded.Args[0]
	}
	index := p.accessOf[loaded]
	if index == nil || index.Op != ir.Load || !index.isAffine() || p.varies(index.ptr()) || p.isPrivate(index.ptr()) {
		return nil
	}
	// The index is read and checked later than it was, so its check must protect nothing else: no store, and no loop, which need not end.
	between := p.body.Ops[slices.Index(p.body.Ops, loaded):slices.Index(p.body.Ops, a.Value)]
	var check *ir.Value
	for _, v := range between {
		if v.Has(func(op *ir.Value) bool { return op.Op.Writes() || op.IsLoop() }) {
			return nil
		}
		if v.Op == ir.Check && v.Args[0].Op == ir.LtU && v.Args[0].Args[0] == position && p.uniform(v.Args[0].Args[1]) {
			check = v
		}
	}
	const usesOfIndex = 3 // the comparison, the check's message, and the address
	if check == nil || p.uses[position.ID] != usesOfIndex || !p.leadsOnlyTo(a.Args[1], position) {
		return nil
	}
	return &indirection{index, check}
}

// leadsOnlyTo reports whether the varying steps from position to offset have no other use.
func (p *plan) leadsOnlyTo(offset, position *ir.Value) bool {
	if offset == position || !p.varies(offset) {
		return true
	}
	return p.uses[offset.ID] == 1 && ir.All(offset.Args, func(arg *ir.Value) bool { return p.leadsOnlyTo(arg, position) })
}

func (p *plan) isIndirectCheck(v *ir.Value) bool {
	return slices.ContainsFunc(p.accesses, func(a *access) bool { return a.indirect != nil && a.indirect.check == v })
}

func (e *emitter) loadIndirect(a *access, t ir.Type) *ir.Value {
	index, check, term := a.indirect.index, a.indirect.check, a.varyingPart.Terms[0]
	at, all := e.address(a), e.Const(t, 0)
	per := min(e.lanes, e.perRegister(t.Kind))
	var parts []*ir.Value
	var position, pair *ir.Value
	for lane := range e.lanes {
		if lane%per == 0 {
			parts = append(parts, e.Slice(all, 0, per))
		}
		if index.size != 4 || index.stride != 4 {
			position = e.Convert(term.Value.Op, ir.I64, e.Load(index.Type, e.Get(index.ptr()), e.lane(index.Args[1], lane)))
		} else if lane%2 == 0 {
			// Loads are the limit, so one brings two indices.
			pair = e.Load(ir.I64.Scalar(), e.Get(index.ptr()), e.lane(index.Args[1], lane))
			position = e.Convert(term.Value.Op, ir.I64, e.Convert(ir.Trunc, ir.I32, pair))
		} else {
			position = e.DoInt(map[ir.Op]ir.Op{ir.SExt: ir.ShrS, ir.ZExt: ir.ShrU}[term.Value.Op], pair, 32)
		}
		e.raise(check, e.Do(ir.LtU, position, e.Get(check.Args[0].Args[1])), func(arg *ir.Value) *ir.Value {
			if arg == term.Value {
				return position
			}
			return e.lane(arg, lane)
		})
		offset := e.Do(ir.Add, e.DoInt(ir.Add, at.offset, at.stride*int64(lane)), e.DoInt(ir.Mul, position, term.Scale))
		part := &parts[len(parts)-1]
		*part = e.OpAux(ir.Insert, (*part).Type, int64(lane%per), *part, e.Load(t.Kind.Scalar(), at.ptr, offset))
	}
	return e.Shuffle(ir.Picks(e.lanes, 0, 1), parts...)
}
