package deadstore

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// bytes is a set of offsets, as spans in order with gaps between them. No method changes its receiver.
type bytes []span

// span is the offsets from lo up to but not including hi.
type span struct{ lo, hi int64 }

// spanning returns what accesses of size bytes cover from the offsets in r.
func spanning(r ranges.Range, size int64) bytes {
	if !r.In(ranges.Full(ir.I32)) {
		return everything
	}
	return bytes{{r.Lo, r.Hi + size}}
}

// joined returns the set of any spans, which it reorders.
func joined(spans []span) (set bytes) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	for _, s := range spans {
		if last := len(set) - 1; last >= 0 && s.lo <= set[last].hi {
			set[last].hi = max(set[last].hi, s.hi)
		} else {
			set = append(set, s)
		}
	}
	return set
}

func (b bytes) union(c bytes) bytes {
	if len(c) == 0 {
		return b
	}
	return joined(slices.Concat(b, c))
}

func (b bytes) without(c bytes) (rest bytes) {
	if len(c) == 0 {
		return b
	}
	for _, s := range b {
		for ; len(c) > 0 && c[0].lo < s.hi; c = c[1:] {
			if s.lo < c[0].lo {
				rest = append(rest, span{s.lo, c[0].lo})
			}
			s.lo = max(s.lo, c[0].hi)
			if s.lo >= s.hi {
				break
			}
		}
		if s.lo < s.hi {
			rest = append(rest, s)
		}
	}
	return rest
}

func (b bytes) meets(c bytes) bool { return !slices.Equal(b.without(c), b) }

// repeated returns n copies of b, step apart from first, or nil if that takes too many spans.
func (b bytes) repeated(first, step, n int64) bytes {
	if len(b) == 1 && max(step, -step) <= b[0].hi-b[0].lo {
		return bytes{{b[0].lo + first + min(0, step*(n-1)), b[0].hi + first + max(0, step*(n-1))}}
	}
	if n*int64(len(b)) > maxSpans {
		return nil
	}
	var spans []span
	for i := range n {
		for _, s := range b {
			spans = append(spans, span{s.lo + first + i*step, s.hi + first + i*step})
		}
	}
	return joined(spans)
}
