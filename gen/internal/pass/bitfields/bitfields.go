// Package bitfields finds what a tree of shuffles, shifts, masks and conversions does to each bit, and does that in fewer steps.
//
// The vectoriser takes the fields of an element apart, and computes on each in lanes of its own. Where all that the
// code does is to move bits, as in base 64 and in packed columns, they can stay in the order of memory instead.
package bitfields

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Run rewrites the trees of f for which it finds a cheaper form.
func Run(f *ir.Func, t target.Traits) *ir.Func {
	if t.CrossLaneWidenIsSlow { // other targets take fields apart as they load them
		f = lookUpInOrder(f)
	}
	m := &mover{Copier: simplify.NewCopier(f), tracer: newTracer(), Traits: t, uses: f.Uses(), roots: rootsOf(f, !t.CrossLaneWidenIsSlow), merged: map[*ir.Value]bool{}}
	if len(m.roots) == 0 {
		return f
	}
	m.Visit = m.visit
	moved := m.Run(f)
	if !m.changed {
		return f
	}
	return ir.Prune(moved)
}

type mover struct {
	*ir.Copier
	*tracer
	target.Traits
	uses    []int
	roots   map[*ir.Value]bool
	merged  map[*ir.Value]bool // exits that an earlier one stands for
	changed bool
}

// rootsOf returns the ends of the trees that move bits from lane to lane, or into lanes of another size.
// If inFields, the bytes that a Shuffle takes from wider lanes are such ends too.
func rootsOf(f *ir.Func, inFields bool) map[*ir.Value]bool {
	reshaped, roots := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	f.Body.Walk(func(v *ir.Value) {
		if movesBits(v) {
			reshaped[v] = v.Op == ir.Shuffle || v.Op.IsConvert() || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return reshaped[arg] })
		}
		if movesBits(v) && (!inFields || v.Op != ir.Shuffle || v.Type.Kind != ir.I8) {
			return
		}
		for _, arg := range v.Args {
			if reshaped[arg] {
				roots[arg] = true
			}
		}
	})
	return roots
}

func (m *mover) visit(old *ir.Value) {
	if old.Op == ir.Exit {
		m.exit(old)
		return
	}
	m.Copy(old)
	if old.IsLoop() {
		m.tracer = newTracer() // what its exits imply holds no more
	}
	if !m.roots[old] {
		return
	}
	bits := m.traced(old)
	sources := bits.sources()
	if len(sources) == 0 || sources[0] == old {
		return
	}
	for _, form := range []func(layout, ir.Type) *ir.Value{m.inLanes, m.extracted, m.packed} {
		// The model is rough, so a form must save a quarter.
		if v := form(bits, old.Type); v != nil && 4*m.costFrom(m.GetAll(sources), v, nil) <= 3*m.costFrom(sources, old, m.uses) {
			m.Set(old, v)
			m.changed = true
			return
		}
	}
}

// costFrom estimates the instructions that lead from sources to v. With uses, the users of a value share its cost.
func (m *mover) costFrom(sources []*ir.Value, v *ir.Value, uses []int) float64 {
	costs := map[*ir.Value]float64{}
	var cost func(v *ir.Value) float64
	cost = func(v *ir.Value) float64 {
		if slices.Contains(sources, v) || !v.IsPure() || len(v.Args) == 0 || ir.All(sources, func(s *ir.Value) bool { return v.ID < s.ID }) {
			return 0
		}
		if known, seen := costs[v]; seen {
			return known
		}
		total := m.instructions(v)
		for _, arg := range v.Args {
			share := cost(arg)
			if uses != nil {
				share /= float64(uses[arg.ID])
			}
			total += share
		}
		costs[v] = 0
		if uses != nil {
			costs[v] = total
		}
		return total
	}
	return cost(v)
}

func (m *mover) instructions(v *ir.Value) float64 {
	bytes := v.Type.Size()
	for _, arg := range v.Args {
		bytes = max(bytes, arg.Type.Size())
	}
	registers := float64(1 + (bytes-1)/m.VectorBytes)
	switch {
	case v.Op == ir.Bitcast, v.Op == ir.Shuffle && !m.CrossLaneWidenIsSlow && isField(v):
		return 0
	case v.Op == ir.Shuffle && len(v.Args) > 1, v.Op == ir.Shuffle && v.Args[0].Type.Size() >= 2*v.Type.Size(), v.Op == ir.Trunc:
		return 1.5 * registers
	case (v.Op == ir.Shl || v.Op == ir.ShrU) && v.Type.Kind == ir.I8 && m.CrossLaneWidenIsSlow: // x86 has none
		return 2 * registers
	}
	return registers
}

// isField reports whether the Shuffle v takes one field of the short elements of a load.
func isField(v *ir.Value) bool {
	fields := v.Args[0].Type.Lanes / v.Type.Lanes
	return v.Args[0].Op == ir.Load && fields <= 4 && slices.Equal(v.Table, ir.Picks(v.Type.Lanes, int(v.Table[0]), fields))
}

// as returns the bytes of a vector as lanes of kind k.
func as(b *ir.Builder, k ir.Kind, x *ir.Value) *ir.Value {
	return b.Op(ir.Bitcast, k.Vector(x.Type.Size()/k.Size()), x)
}
