package plan

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Iterations returns the most that a For makes, and whether its bounds are always that far apart.
func (f *Function) Iterations(loop *ir.Value) (most int64, exact bool) {
	most = f.Ranges.TripsInPlace(loop)
	span, constant := affine.Decompose(loop.End()).Distance(affine.Decompose(loop.Start()))
	return most, constant && span > 0 && (span-1)/loop.Aux+1 == most
}

// IsShort reports whether the first vector loop is sure to make only a few iterations.
func (p *Plan) IsShort() bool {
	const few = 4
	most, _ := p.Iterations(p.Loop)
	return most <= few*int64(p.Widths[0])
}

// fitWidths is setWidths for a loop that may be too short to fill main lanes.
func (p *Plan) fitWidths(main, one int) {
	bound, exact := p.Iterations(p.Loop)
	if p.NeedsScalarEpilogue {
		bound--
	}
	most := int(min(bound, 2*ir.MaxLoopLanes))
	_, fixed := p.fixedIterations()
	switch masked := ceilPowerOfTwo(most); {
	case most < MinLanes:
		p.note(p.Loop, TooShort)
	case fixed && most <= min(main, p.maxLanes) && most == masked:
		p.Widths, p.SingleIteration = []int{most}, true
	case p.MasksTail() && masked <= min(one, p.maxLanes) && most < ir.MaxLoopLanes:
		p.Widths = []int{masked}
	case most < main || !exact && most < 2*main && p.Loop.Mode != ir.Items && p.Loop.AskedLanes == 0:
		lanes := floorPowerOfTwo(most)
		if !exact && lanes > one && p.Loop.Mode != ir.Items && p.Loop.AskedLanes == 0 {
			lanes /= 2 // or half of its runs would not fill them
		}
		p.setWidths(min(main, lanes), min(one, lanes))
	default:
		p.setWidths(main, one)
	}
}

func floorPowerOfTwo(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

func ceilPowerOfTwo(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// StartFrom keeps a run of fewer than breakEven iterations scalar. A loop that may exit can be that short whatever its bounds,
// so it begins with something cheap: so many scalar iterations, and a search then with its narrowest vector iteration.
func (p *Plan) StartFrom(breakEven, prologue int) {
	p.breakEven = breakEven
	if !p.mayExit() || p.IsShort() {
		return
	}
	p.Prologue = prologue
	if p.SearchExit() != nil && p.Alignment <= int64(p.Widths[len(p.Widths)-1]) {
		p.Probe = p.Widths[len(p.Widths)-1]
	}
}
