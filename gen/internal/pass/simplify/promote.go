package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// promoter turns the cells of Allocas into SSA values.
type promoter struct {
	*ir.Copier
	cells   map[*ir.Value][]cell
	masks   map[cell]ir.Type
	values  map[cell]*ir.Value
	copies  map[*ir.Value]*ir.Value // of old Allocas, in the doomed branch that is being copied
	carried []cell                  // by the innermost loop
}

// promoteAllocas returns f without the Allocas that can live in registers, or nil if there are none.
func promoteAllocas(f *ir.Func) *ir.Func {
	cells := findCells(f)
	if len(cells) == 0 {
		return nil
	}
	p := &promoter{Copier: NewCopier(f), cells: cells, masks: findMaskCells(f, cells), values: map[cell]*ir.Value{}}
	p.Visit, p.copies = p.visit, map[*ir.Value]*ir.Value{}
	return p.Run(f)
}

func (p *promoter) promoted(v *ir.Value) bool {
	if v.Op != ir.Load && v.Op != ir.Store {
		return false
	}
	_, ok := p.cells[v.Args[0].Root()]
	return ok && p.copies[v.Args[0].Root()] == nil
}

func (p *promoter) visit(old *ir.Value) {
	switch {
	case p.promoted(old):
		p.access(old)
	case (old.Op == ir.Load || old.Op == ir.Store) && p.copies[old.Args[0].Root()] != nil:
		args := p.GetAll(old.Args)
		args[0] = p.copies[old.Args[0].Root()]
		p.Set(old, p.Like(old, old.Type, args...))
	case old.Op == ir.If:
		p.branch(old)
	case old.IsLoop():
		p.loop(old)
	case old.Op == ir.Exit:
		p.HandTo(old, p.Exit(p.Get(old.Cond()), p.with(p.GetAll(old.Carried()), p.carried)...))
	default:
		for _, c := range p.cells[old] {
			p.values[c] = p.zero(c)
		}
		p.Copy(old)
	}
}

// written returns the cells from outside old that it stores to.
func (p *promoter) written(old *ir.Value) []cell {
	var written []cell
	for _, r := range old.Regions {
		r.Walk(func(v *ir.Value) {
			if v.Op != ir.Store || !p.promoted(v) || usesCopy(v) || r.Contains(v.Args[0].Root()) {
				return
			}
			for _, c := range p.cells[v.Args[0].Root()] {
				if c.overlaps(cellOf(v)) && !slices.Contains(written, c) {
					written = append(written, c)
				}
			}
		})
	}
	return written
}

// with returns values followed by the current values of cells.
func (p *promoter) with(values []*ir.Value, cells []cell) []*ir.Value {
	for _, c := range cells {
		values = append(values, p.values[c])
	}
	return values
}

// assign undoes with: the last values go to cells, and the first stand for old.
func (p *promoter) assign(old []*ir.Value, cells []cell, values []*ir.Value) {
	p.SetAll(old, values)
	for i, c := range cells {
		p.values[c] = values[len(old)+i]
	}
}

func (p *promoter) branch(old *ir.Value) {
	cells := p.written(old)
	before := p.with(nil, cells)
	arm := func(r *ir.Region) *ir.Region {
		p.assign(nil, cells, before)
		return p.Mirror(r, func() []*ir.Value {
			var copied []*ir.Value
			if isDoomed(r) {
				copied = p.materialize(r)
			}
			out := p.with(p.Inline(r), cells)
			for _, alloca := range copied {
				delete(p.copies, alloca)
			}
			return out
		})
	}
	p.assign(old.Results, cells, p.IfOf(p.Get(old.Cond()), arm(old.Regions[0]), arm(old.Regions[1])).Results)
}

func (p *promoter) loop(old *ir.Value) {
	cells, outer := p.written(old), p.carried
	inits := p.with(p.GetAll(old.Carried()), cells)
	loop := p.Rebuild(old, inits, func(carried []*ir.Value) []*ir.Value {
		p.carried = cells
		p.assign(old.Body().Params, cells, carried)
		return p.with(p.Inline(old.Body()), cells)
	})
	p.carried = outer
	p.assign(old.Results, cells, loop.Results)
}

func (p *promoter) access(old *ir.Value) {
	piece := cellOf(old)
	for _, c := range p.cells[piece.alloca] {
		if !c.overlaps(piece) {
			continue
		}
		first, n, _ := c.lanesIn(piece)
		mask, isMask := p.masks[c]
		switch whole := p.values[c]; {
		case old.Op == ir.Load && isMask:
			p.Set(old, p.Op(ir.MaskBits, c.typ, whole))
		case c == piece && isMask:
			p.values[c] = p.Op(ir.MaskFromBits, mask, p.Get(old.Args[2]))
		case old.Op == ir.Load && c == piece:
			p.Set(old, whole)
		case old.Op == ir.Load:
			p.Set(old, p.as(old.Type, p.Slice(p.asVector(whole), first, n)))
		case c == piece:
			p.values[c] = p.Get(old.Args[2])
		case storesZero(old) && piece.covers(c):
			p.values[c] = p.zero(c)
		default:
			part := p.Const(c.typ.Kind.Vector(n), 0)
			if !storesZero(old) {
				part = p.as(part.Type, p.asVector(p.Get(old.Args[2])))
			}
			picks := ir.Picks(c.typ.Count(), 0, 1)
			copy(picks[first:], ir.Picks(n, len(picks), 1))
			p.values[c] = p.as(c.typ, p.Shuffle(picks, p.asVector(whole), part))
		}
	}
}

func (p *promoter) asVector(v *ir.Value) *ir.Value {
	if v.Type.IsVector() {
		return v
	}
	return p.Splat(v, 1)
}

// as gives a vector the type t, which has as many lanes of the same size.
func (p *promoter) as(t ir.Type, v *ir.Value) *ir.Value {
	if !t.IsVector() {
		v = p.Extract(v, 0)
	}
	return p.Convert(ir.Bitcast, t.Kind, v)
}
