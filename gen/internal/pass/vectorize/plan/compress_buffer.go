package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// The sizes of a CompressBuffer.
const (
	BufferBlock      = 1024 // bytes
	BufferIterations = 8    // fewer do not repay the last copy
	PackLanes        = 8    // the most that one look-up of a mask compresses
)

// CompressBuffer is a store at a compress index that the widest loop collects in the frame, and copies out in blocks.
type CompressBuffer struct {
	*recur.Scan
	Access *Access
}

func (p *Plan) findBuffers() {
	if p.Target.MaskedTails || len(p.Widths) < 2 || len(p.LateTests) > 0 {
		return
	}
	for _, a := range p.Accesses {
		// A vector iteration starts with less than a block in the buffer and copies out at most one, so it may add at most one.
		fits := int64(p.Widths[0])*a.Size <= BufferBlock
		if c := p.CompressIndexStoredAt(a); a.Op == ir.Store && c != nil && fits && p.mayDefer(a, c) {
			s := &CompressBuffer{c, a}
			p.buffers, p.Carried = append(p.buffers, s), append(p.Carried, s)
		}
	}
}

// mayDefer reports whether a store goes on where it left off, and the guard keeps all other accesses from what it wrote.
func (p *Plan) mayDefer(a *Access, c *recur.Scan) bool {
	for _, t := range a.Offset.Terms {
		if t.Value != p.Param(c.Slot) && !p.isInvariant(t.Value) {
			return false
		}
	}
	return p.SpanOf(a) != nil && !slices.ContainsFunc(p.Accesses, func(b *Access) bool {
		return b != a && p.MayConflict(a, b) && !slices.ContainsFunc(p.Tests, func(t OverlapTest) bool {
			return t.Ranges == nil && (t.A == a && t.B == b || t.A == b && t.B == a)
		})
	})
}
