package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A doomed branch is cold and ends in a panic. It should be small, and cost the usual path nothing:
// its loops stay loops, and it works on its own copy of an array that is otherwise in registers.

func alwaysPanics(v *ir.Value) bool { return v.Op == ir.Check && v.Args[0].Is(0) }

func isDoomed(r *ir.Region) bool {
	return r.Role == ir.Cold && len(r.Ops) > 0 && alwaysPanics(r.Ops[len(r.Ops)-1])
}

// doomedAround returns the outermost doomed branch that v lies in and that lies in outer, or nil.
func doomedAround(v *ir.Value, outer *ir.Region) (doomed *ir.Region) {
	for r := v.Region; r != outer && r.Parent != nil; r = r.Parent {
		if isDoomed(r) {
			doomed = r
		}
	}
	return doomed
}

// usesCopy reports whether v is a Load or Store that can go to a doomed branch's copy of its Alloca.
func usesCopy(v *ir.Value) bool {
	if v.Op != ir.Load && v.Op != ir.Store {
		return false
	}
	root := v.Args[0].Root()
	return root.Op == ir.Alloca && v.Args[1].Op != ir.Const && doomedAround(v, root.Region) != nil
}

// materialize gives a doomed branch a copy in memory of each promoted Alloca that it indexes at run time, and returns those.
func (p *promoter) materialize(r *ir.Region) (allocas []*ir.Value) {
	r.Walk(func(v *ir.Value) {
		if p.promoted(v) && usesCopy(v) && !r.Contains(v.Args[0].Root()) && !slices.Contains(allocas, v.Args[0].Root()) {
			allocas = append(allocas, v.Args[0].Root())
		}
	})
	for _, old := range allocas {
		own, filled := p.Alloca(int(old.Aux)), int64(0)
		for _, c := range p.cells[old] {
			filled += c.size()
		}
		if filled < old.Aux { // what is in no cell has only ever been zeroed
			p.For(p.Int(0), p.Int(old.Aux), 1, nil, func(at *ir.Value, _ []*ir.Value) []*ir.Value {
				p.Store(own, at, p.Const(ir.I8.Scalar(), 0))
				return nil
			})
		}
		for _, c := range p.cells[old] {
			v := p.values[c]
			if _, isMask := p.masks[c]; isMask {
				v = p.Op(ir.MaskBits, c.typ, v)
			}
			p.Store(own, p.Int(c.offset), v)
		}
		p.copies[old] = own
	}
	return allocas
}
