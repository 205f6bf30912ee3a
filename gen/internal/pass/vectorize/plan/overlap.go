package plan

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// SpanOf returns the narrowest invariant Span that an access stays in, or nil.
func (p *Plan) SpanOf(a *Access) *ir.Value {
	for ptr := a.Ptr(); ptr.Op == ir.Span; ptr = ptr.Args[0] {
		if p.isInvariant(ptr) {
			return ptr
		}
	}
	return nil
}

// HasExtent reports whether the guard can bound the bytes that a touches.
func (p *Plan) HasExtent(a *Access) bool { return p.AffineAccessOf(a) != nil || p.SpanOf(a) != nil }

// WithNeighbours returns one access that covers a and its neighbours, and the Span that they share, or nil.
func (p *Plan) WithNeighbours(a *Access) (*Access, *ir.Value) {
	near, span := p.Neighbours(a), p.SpanOf(a)
	if len(near) == 0 || p.AffineAccessOf(near[0]) == nil {
		return a, span
	}
	hull := *near[0]
	hull.Size += near[len(near)-1].Offset.Const - hull.Offset.Const
	if !ir.All(near, func(b *Access) bool { return p.SpanOf(b) == span }) {
		span = nil
	}
	return &hull, span
}
