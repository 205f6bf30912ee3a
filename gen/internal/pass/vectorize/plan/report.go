package plan

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// noteSlowOperations notes what the vector loops do at more than the usual cost.
func (p *Plan) noteSlowOperations() {
	if len(p.Widths) == 0 {
		return
	}
	p.Body.Walk(func(v *ir.Value) {
		switch a := p.AccessOf[v]; {
		case p.Invariant[v]:
		case a != nil:
			p.noteAccess(a)
		case (v.Op == ir.DivWide || v.Op == ir.RemWide) && !p.Uniform(v):
			p.note(v, WideDivision)
		case !p.MayFail(v) || v.Args[0].Op == ir.Const:
		case v.Args[0].Op == ir.LtU && v.Args[0].Args[1].Op == ir.Const && ComparesWithLength(v):
			p.note(v, ArrayCheckInLoop)
		default:
			p.note(v, CheckInLoop)
		}
	})
}

func (p *Plan) noteAccess(a *Access) {
	masked := p.isMasked(a.Value)
	switch p.FormOf(a, masked) {
	case EachLane:
		p.note(a.Value, LaneByLane)
	case Indexed, Indirect:
		switch strided := p.AffineAccessOf(a) != nil; {
		case a.Op == ir.Load && strided:
			p.note(a.Value, StridedGather)
		case a.Op == ir.Load:
			p.note(a.Value, Gather)
		case strided:
			p.note(a.Value, StridedScatter)
		default:
			p.note(a.Value, Scatter)
		}
	case Updated:
		if p.Updates.Fold == nil && a.Op == ir.Store {
			p.note(a.Value, ByKey)
		}
	case Reversed, Fields, Butterflied, Windowed, Expanded:
		if !p.Descends {
			p.note(a.Value, Interleaved)
		}
		fallthrough
	case Contiguous:
		if masked && p.isVisibleStore(a.Value) && !p.Target.MaskedTails {
			p.note(a.Value, MaskedStore)
		}
	}
}

// refuse ends the analysis. Err is for a loop that the user has marked, and kind for the report on any other.
func (p *Plan) refuse(kind NoteKind, err *ir.Error) {
	p.obstacle = kind
	panic(err)
}
