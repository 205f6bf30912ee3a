// Package slp finds superword-level parallelism in long sums of straight-line code, which is what unrolling leaves of
// a short loop: x[0]*y[0] + x[1]*y[1] + ... becomes a reduction of one product of vectors. It runs after the vectoriser,
// so a loop around the sum has had its chance at the lanes.
package slp

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// The fewest terms that repay a reduction, and the most that are packed at once.
const (
	leastTerms = 8
	mostTerms  = 64
)

// Run returns f with its long sums packed.
func Run(f *ir.Func) *ir.Func {
	if f.Kernel != nil {
		return f
	}
	finder, sums := newFinder(f), map[*ir.Value]*sum{}
	finder.search(f.Body, sums)
	if len(sums) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if s := sums[old]; s != nil {
			c.Set(old, s.emit(c, old.Op))
		} else {
			c.Copy(old)
		}
	}
	return simplify.Run(mergeChecks(ir.Prune(c.Run(f))))
}

// sum is a tree of one associative operation.
type sum struct {
	packs [][]*ir.Value // runs of terms, a lane each
	rest  []*ir.Value
}

func (s *sum) emit(c *ir.Copier, op ir.Op) (total *ir.Value) {
	var parts []*ir.Value
	for _, pack := range s.packs {
		parts = append(parts, c.Reduce(op, vectorOf(c, pack)))
	}
	// What is left may be carried by a loop, so it is added last. Constants fold first.
	var constant *ir.Value
	for _, term := range c.GetAll(s.rest) {
		switch {
		case term.Op != ir.Const:
			parts = append(parts, term)
		case constant == nil:
			constant = term
		default:
			constant = c.Do(op, constant, term)
		}
	}
	total = parts[0]
	if constant != nil {
		total = c.Do(op, total, constant)
	}
	for _, part := range parts[1:] {
		total = c.Do(op, total, part)
	}
	return total
}

// vectorOf adds the vector whose lanes are the old values of a pack. Each of its loads has been safe, and nothing has been stored since.
func vectorOf(c *ir.Copier, pack []*ir.Value) *ir.Value {
	first, t := pack[0], pack[0].Type.Kind.Vector(len(pack))
	switch {
	case isUniform(pack):
		return c.Splat(c.Get(first), t.Lanes)
	case first.Op == ir.Const:
		var lanes []uint64
		for _, v := range pack {
			lanes = append(lanes, v.Table[0])
		}
		return c.Lanes(t, lanes)
	case first.Op == ir.Load:
		picks := ir.Picks(t.Lanes, 0, 1)
		if strideOf(pack) < 0 {
			first, picks = pack[t.Lanes-1], ir.Picks(t.Lanes, t.Lanes-1, -1)
		}
		return c.Shuffle(picks, c.Guarded(c.Here(), func() *ir.Value { return c.Load(t, c.Get(first.Args[0].Root()), c.Get(first.Args[1])) }))
	}
	args := make([]*ir.Value, len(first.Args))
	for i := range args {
		args[i] = vectorOf(c, operands(pack, i))
	}
	return c.Like(first, t, args...)
}
