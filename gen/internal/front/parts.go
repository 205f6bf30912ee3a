package front

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A slice that is loaded from memory has no span. Where a loop takes parts of it, one span holds what all iterations touch.
// It is kept beside a part and not in its root, or a variable that holds now the whole and now a part would seem to change its pointer.

// parent is the span of the slice that a part was cut from, once control has passed guards.
type parent struct {
	span   *ir.Value
	guards ir.Guards
}

// partKey identifies a slice, with all that it can reach.
type partKey struct {
	reference
	capacity *ir.Value
}

func partKeyOf(v value) partKey { return partKey{referenceOf(v), v.leaves[len(v.leaves)-1]} }

// notePart notes that part has just been cut from whole.
func (l *lowerer) notePart(part value, whole sequence) {
	span := whole.first.root
	if l.parentSpan(part) != nil {
		return
	}
	if !whole.isPart {
		if span.Op == ir.Span || span.Op == ir.Const || !l.precedesLoop(span, whole.first.offset, whole.capacity) {
			return
		}
		span = l.span(span, whole.first.offset, l.scale(whole.capacity, l.layoutOf(whole.first.typ).size))
	}
	l.parents[partKeyOf(part)] = parent{span, l.Here()}
}

// parentSpan returns the span that notePart has found for v, if it holds here, or nil.
func (l *lowerer) parentSpan(v value) *ir.Value {
	if p := l.parents[partKeyOf(v)]; l.precede(p.guards) {
		return p.span
	}
	return nil
}

// precedesLoop reports whether there is an open loop, and values are defined outside the innermost.
func (l *lowerer) precedesLoop(values ...*ir.Value) bool {
	return len(l.loops) > 0 && !slices.ContainsFunc(values, l.loops[len(l.loops)-1].body.Contains)
}
