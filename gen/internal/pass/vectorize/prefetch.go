package vectorize

import "github.com/lanes/lanes/gen/internal/ir"

const (
	cacheLine    = 64
	longestReach = 4096 // bytes; further ahead, a line may be evicted before its use
)

// prefetchNextRow asks for what follows the row that a long chain works on. Such a loop leaves memory idle,
// while the cheap loops over the same row, before and after it, wait for memory.
func (e *emitter) prefetchNextRow() {
	if !e.chained || e.lanes != e.widths[0] || e.loop.Mode != ir.Marked || e.loop.Region.Loop() == nil {
		return
	}
	for _, a := range e.accesses {
		if a.Op != ir.Load || a.Region != e.body || !e.sameStride(a, a) || a.stride != a.size || a.ptr().Root().Op == ir.Alloca || e.neighbours(a)[0] != a {
			continue
		}
		at := e.address(a)
		ahead := e.Do(ir.Add, at.offset, e.DoInt(ir.Mul, e.DoInt(ir.MinU, e.guard.trips, longestReach/a.size), a.size))
		for line := int64(0); line < int64(e.lanes)*a.size; line += cacheLine {
			e.Op(ir.Prefetch, ir.Type{}, at.ptr, e.DoInt(ir.Add, ahead, line))
		}
	}
}
