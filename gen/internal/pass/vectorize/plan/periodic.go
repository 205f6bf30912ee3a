package plan

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Periodic is an index such as i/2, i%4 or i^1: f(x) for a linear x and a power of two P with
//
//	f(M + y) = f(M) + f(y) - f(0)    where P divides M.
//
// The loop has one Anchor, which grows by 1 in each iteration, and x = scale*Anchor + phase. A scalar prologue runs until
// the Anchor is aligned, and from there on each lane of f(x) is a constant away from the first.
type Periodic struct {
	*ir.Value
	Period       int64
	scale, phase int64
}

const (
	maxPeriod = 1 << 12
	// maxWholePeriod is the longest period to which the lanes are raised, if a vector iteration must hold it whole.
	maxWholePeriod = 64
)

// periodOf returns the period of v in its first operand, or 0.
func periodOf(v *ir.Value) int64 {
	if v.Type != ir.I64.Scalar() || len(v.Args) != 2 || v.Args[1].Op != ir.Const {
		return 0
	}
	c, _ := v.Args[1].Int()
	var period int64
	switch {
	case v.Op.IsDivision():
		period = c
	case v.Op == ir.ShrU || v.Op == ir.ShrS:
		period = 1 << uint64(c)
	case v.Op == ir.And || v.Op == ir.Or || v.Op == ir.Xor:
		period = 1 << bits.Len64(uint64(max(c, ^c)))
	}
	if period < 2 || period > maxPeriod || period&(period-1) != 0 {
		return 0
	}
	return period
}

// At returns f(x) where the Anchor is n, with quotients rounded down.
func (f *Periodic) At(n int64) int64 {
	x := f.scale*n + f.phase
	c, _ := f.Args[1].Int()
	switch f.Op {
	case ir.And:
		return x & c
	case ir.Or:
		return x | c
	case ir.Xor:
		return x ^ c
	case ir.RemS, ir.RemU:
		return x & (c - 1)
	}
	return x >> bits.TrailingZeros64(uint64(f.Period))
}

// Repeats reports whether f is the same in every period.
func (f *Periodic) Repeats() bool { return f.At(0) == f.At(f.Period) }

// followsAnchor reports whether x runs through a period just as the Anchor does, up or down.
// Then a part of a period is as good as a whole one, if it is aligned to its own length.
func (f *Periodic) followsAnchor() bool {
	return f.scale == 1 && f.phase == 0 || f.scale == -1 && f.phase == -1
}

// findAnchor picks the operand of the first periodic index.
func (p *Plan) findAnchor() {
	if !p.isLoop() {
		return
	}
	p.Body.Has(func(v *ir.Value) bool {
		if v.Op != ir.Load && v.Op != ir.Store {
			return false
		}
		for _, t := range affine.Decompose(v.Args[1]).Terms {
			if periodOf(t.Value) == 0 {
				continue
			}
			x := affine.Decompose(t.Value.Args[0])
			switch slope, linear := affine.Slope(t.Value.Args[0], p.Body); {
			case !linear || slope == 0:
				continue
			case slope == 1:
				p.Anchor = x
			case slope == -1:
				p.Anchor = affine.Linear{Const: -1}.Minus(x)
			default:
				p.Anchor = affine.Decompose(p.Body.Index)
			}
			return true
		}
		return false
	})
}

// notePeriodic records v if it is periodic in the Anchor.
func (p *Plan) notePeriodic(v *ir.Value, open bool) {
	period := periodOf(v)
	if p.Anchor.Terms == nil || period == 0 || p.Periodic[v] != nil {
		return
	}
	x := v.Args[0]
	scale, linear := affine.Slope(x, p.Body)
	phase, known := affine.Decompose(x).Distance(p.Anchor.Times(scale))
	if !linear || scale == 0 || !known || !StrideCannotOverflow(phase) || !p.IsOfCounter(x) {
		return
	}
	f := &Periodic{v, period, scale, phase}
	most, _ := p.Iterations(p.Loop)
	fits := period <= maxWholePeriod && period <= most && (p.Loop.AskedLanes == 0 || period <= int64(p.Loop.AskedLanes))
	if !fits && !f.followsAnchor() {
		return
	}
	// Only on natural numbers do all divisions round down, and not jump where x wraps.
	natural := ranges.Range{Hi: 1 << 62}
	if isBitwise := v.Op == ir.And || v.Op == ir.Or || v.Op == ir.Xor || v.Op == ir.RemU; !isBitwise && !p.Ranges.Of(x).In(natural) {
		if !open {
			return
		}
		p.assume(x, natural)
	}
	p.Periodic[v] = f
	if fits && (!f.followsAnchor() || f.Repeats() && p.countsBits(v)) {
		p.leastLanes = max(p.leastLanes, int(period))
	}
}

// countsBits reports whether the count of a shift follows from v. Such a shift is cheap if its counts are constants.
func (p *Plan) countsBits(v *ir.Value) bool {
	return p.Body.Has(func(shift *ir.Value) bool {
		return (shift.Op == ir.Shl || shift.Op == ir.ShrU || shift.Op == ir.ShrS) &&
			p.closure(func(op *ir.Value) []*ir.Value { return op.Args }, shift.Args[1])[v]
	})
}

// fitPeriods makes each width a power of two that holds the periods which it must.
func (p *Plan) fitPeriods() {
	if len(p.Periodic) == 0 || len(p.Widths) == 0 {
		return
	}
	if p.leastLanes > p.maxLanes {
		p.Widths = nil
		p.note(p.Loop, Dependence)
		return
	}
	for i, lanes := range p.Widths {
		p.Widths[i] = max(floorPowerOfTwo(lanes), p.leastLanes)
	}
	p.Widths = slices.Compact(p.Widths)
	for _, f := range p.Periodic {
		p.Alignment = max(p.Alignment, min(f.Period, int64(p.Widths[0])))
	}
}

// Pattern is a sum of linear values, and of Periodic ones that have one period.
type Pattern struct {
	Period int64
	stride int64
	terms  []patternTerm
}

type patternTerm struct {
	*Periodic
	scale int64
}

// PatternOf returns the Pattern that l is, or nil if it is none or has nothing periodic.
func (p *Plan) PatternOf(l affine.Linear) *Pattern {
	pattern := &Pattern{}
	for _, t := range l.Terms {
		f := p.Periodic[t.Value]
		switch {
		case !StrideCannotOverflow(t.Scale):
			return nil
		case !p.Varies(t.Value):
			pattern.stride += t.Scale * p.Shapes[t.Value].Stride
		case f == nil || pattern.terms != nil && f.Period != pattern.Period:
			return nil
		default:
			pattern.Period, pattern.terms = f.Period, append(pattern.terms, patternTerm{f, t.Scale})
		}
	}
	if pattern.terms == nil || !StrideCannotOverflow(pattern.stride) || !StrideCannotOverflow(pattern.At(pattern.Period)) {
		return nil
	}
	return pattern
}

// At returns how far the sum has moved, so many iterations after an aligned one.
func (t *Pattern) At(n int64) int64 {
	moved := t.stride * n
	for _, term := range t.terms {
		moved += term.scale * (term.At(n) - term.At(0))
	}
	return moved
}

// Lanes returns At for the first n iterations.
func (t *Pattern) Lanes(n int) []int64 {
	moved := make([]int64, n)
	for i := range moved {
		moved[i] = t.At(int64(i))
	}
	return moved
}

// MovesBy reports whether all its moves are multiples of size.
func (t *Pattern) MovesBy(size int64) bool {
	return ir.All(t.Lanes(int(t.Period)+1), func(moved int64) bool { return moved%size == 0 })
}

// isPatternTest reports whether ok compares a Pattern with a bound, on either side, both of which the guard can compute.
func (p *Plan) isPatternTest(ok *ir.Value) bool {
	isPattern := func(v *ir.Value) bool { return p.IsOfCounter(v) && p.PatternOf(affine.Decompose(v)) != nil }
	return (ok.Op == ir.LtU || ok.Op == ir.LeU) && slices.ContainsFunc(ok.Args, p.isInvariant) && slices.ContainsFunc(ok.Args, isPattern)
}

// findWindow reports whether the lanes of a take their elements, in a constant order, from a short run of memory.
// Those of a load may overlap, as the words do that hold packed bits. A store must fill the run.
func (p *Plan) findWindow(a *Access) bool {
	pattern := p.PatternOf(a.Offset)
	if p.isLoop() && a.Op == ir.Load && a.IsAffine() && a.Stride%a.Size != 0 && max(a.Stride, -a.Stride) < 2*a.Size {
		pattern = &Pattern{Period: 1, stride: a.Stride} // as for samples of 24 bits
	}
	if pattern == nil || a.Accessed().Kind == ir.Ptr || a.Op != ir.Load && a.Op != ir.Store {
		return false
	}
	period := pattern.Lanes(int(pattern.Period))
	step := max(pattern.At(pattern.Period), -pattern.At(pattern.Period))
	for i := 1; i < len(period); i++ {
		if max(period[i], -period[i]) > maxFields*int64(i+1)*a.Size {
			return false
		}
	}
	slices.Sort(period)
	spread, whole := period[len(period)-1]-period[0]+a.Size, pattern.Period*a.Size
	fills := step == whole && spread == whole && len(slices.Compact(period)) == int(pattern.Period) && len(pattern.terms) == 1 && pattern.stride == 0
	if step > maxFields*whole || a.Op == ir.Store && (!fills || !pattern.MovesBy(a.Size)) {
		return false
	}
	a.Window = pattern
	return true
}

// WindowMargins returns how many bytes before and after a are taken by the loads that can share its window.
func (p *Plan) WindowMargins(a *Access) (before, after int64) {
	const near = 16
	for _, b := range p.Accesses {
		d, known := b.Distance(a.Access)
		if known && max(d, -d) <= near && b.Window != nil && b.Ptr() == a.Ptr() && p.Speculative[a.Value] && p.Speculative[b.Value] &&
			b.Region.Loop() == a.Region.Loop() {
			before, after = max(before, -d), max(after, d+b.Size-a.Size)
		}
	}
	return before, after
}
