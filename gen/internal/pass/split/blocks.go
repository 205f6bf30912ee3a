package split

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// The shortest blocks that are worth a loop each: when all are whole, and when their bounds are computed.
const (
	leastWholeBlock  = 8
	leastRaggedBlock = 16
)

// maxDivisions allows for a kernel that divides both its local and its global id.
const maxDivisions = 2

// intoBlocks cuts each loop over items that indexes by id/d or id%d into blocks of d.
// Within a block the quotient is invariant and the remainder is the counter, so gathers become plain loads.
func intoBlocks(f *ir.Func) *ir.Func {
	if f.Kernel == nil {
		return f
	}
	for range maxDivisions {
		b := &blocker{Copier: simplify.NewCopier(f), ranges: ranges.Analyze(f)}
		b.Visit = b.visit
		cut := b.Run(f)
		if !b.changed {
			break
		}
		f = simplify.Run(cut)
	}
	return f
}

type blocker struct {
	*ir.Copier
	ranges  *ranges.Analysis
	changed bool

	by                  division // of the loop that is being cut
	quotient, remainder *ir.Value
}

// division is an unsigned value over a constant.
type division struct {
	dividend *ir.Value
	divisor  int64
}

// divisionOf returns the division of which v is the quotient, the remainder, or the dividend without its remainder.
func divisionOf(v *ir.Value) division {
	if v.Type != ir.I64.Scalar() || len(v.Args) != 2 || v.Args[1].Op != ir.Const {
		return division{}
	}
	switch c, _ := v.Args[1].Int(); {
	case v.Op == ir.DivU || v.Op == ir.RemU:
		return division{v.Args[0], c}
	case v.Op == ir.ShrU:
		return division{v.Args[0], 1 << uint64(c)}
	case v.Op == ir.And && c&(c+1) == 0:
		return division{v.Args[0], c + 1}
	case v.Op == ir.And && -c&(-c-1) == 0:
		return division{v.Args[0], -c}
	}
	return division{}
}

func (b *blocker) visit(old *ir.Value) {
	switch {
	case old.Mode == ir.Items && b.choose(old):
		b.cut(old)
		b.by, b.changed = division{}, true
	case b.by.dividend == nil || divisionOf(old) != b.by:
		b.Copy(old)
	case old.Op == ir.DivU || old.Op == ir.ShrU:
		b.Set(old, b.quotient)
	case old.Op == ir.RemU || old.Args[1].Is(b.by.divisor-1):
		b.Set(old, b.remainder)
	default:
		b.Set(old, b.DoInt(ir.Mul, b.quotient, b.by.divisor))
	}
}

// choose looks for a division of the counter that an address follows from.
func (b *blocker) choose(loop *ir.Value) bool {
	body, least := loop.Body(), int64(leastRaggedBlock)
	if hasConstantBounds(loop) {
		least = leastWholeBlock
	}
	follows := map[*ir.Value]division{}
	follower := func(v *ir.Value) bool { return follows[v].dividend != nil }
	return body.Has(func(v *ir.Value) bool {
		if d := divisionOf(v); d.divisor >= least && d.divisor <= ranges.MaxChunk {
			// Only a power of two keeps its blocks where the dividend wraps.
			if slope, linear := affine.Slope(d.dividend, body); linear && slope == 1 && (d.divisor&(d.divisor-1) == 0 || b.isNatural(d)) {
				follows[v] = d
				return false
			}
		}
		if v.IsLoop() {
			for k, param := range v.Body().Params {
				follows[param] = follows[v.Args[k]]
			}
		}
		if v.Op == ir.For {
			follows[v.Body().Index] = follows[v.Start()]
		}
		if _, scales := affine.Factor(v); scales || v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Mul {
			if i := slices.IndexFunc(v.Args, follower); i >= 0 {
				follows[v] = follows[v.Args[i]]
			}
		}
		if v.Op == ir.Load || v.Op == ir.Store {
			b.by = follows[v.Args[1]]
		}
		return b.by.dividend != nil
	})
}

func (b *blocker) isNatural(d division) bool { return b.ranges.Of(d.dividend).Lo >= 0 }

// cut emits a loop as a loop over blocks and one within each.
func (b *blocker) cut(loop *ir.Value) {
	body, d, start := loop.Body(), b.by.divisor, b.Get(loop.Start())
	dividend := affine.At(b.Copier, body, start).Value(b.by.dividend)
	// These count from the start of the first block.
	first := b.DoInt(ir.RemU, dividend, d)
	last := b.DoInt(ir.Add, b.Do(ir.Add, first, b.Do(ir.Sub, b.Get(loop.End()), start)), -1)
	count := b.DoInt(ir.Add, b.DoInt(ir.DivU, b.DoInt(ir.MaxS, last, 0), d), 1)
	blocks := b.For(b.Int(0), count, 1, b.GetAll(loop.Carried()), func(k *ir.Value, carried []*ir.Value) []*ir.Value {
		block := b.DoInt(ir.Mul, k, d)
		b.quotient = b.Do(ir.Add, b.DoInt(ir.DivU, dividend, d), k)
		if !b.isNatural(b.by) {
			b.quotient = b.DoInt(ir.DivU, b.Do(ir.Add, dividend, block), d)
		}
		from, to := b.DoInt(ir.MaxS, b.Do(ir.Sub, first, block), 0), b.DoInt(ir.Add, b.DoInt(ir.MinS, b.Do(ir.Sub, last, block), d-1), 1)
		items := b.For(from, to, 1, carried, func(remainder *ir.Value, carried []*ir.Value) []*ir.Value {
			b.SetAll(body.Params, carried)
			b.remainder = remainder
			b.Set(body.Index, b.Do(ir.Add, b.Do(ir.Add, start, b.Do(ir.Sub, block, first)), remainder))
			return b.Inline(body)
		})
		items.Mode = ir.Items
		return items.Results
	})
	b.SetAll(loop.Results, blocks.Results)
	if len(loop.Results) == 0 { // a vote ties the blocks together
		blocks.Mode = ir.Rows
	}
}
