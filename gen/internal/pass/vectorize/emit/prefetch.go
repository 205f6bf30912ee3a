package emit

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

const (
	cacheLine    = 64
	longestReach = 4096 // bytes; further ahead, a line may be evicted before its use
)

// prefetchNextRow asks for what follows the row that a long chain works on. Such a loop leaves memory idle,
// while the cheap loops over the same row, before and after it, wait for memory.
func (e *emitter) prefetchNextRow() {
	if !e.plan.Chained || e.lanes != e.plan.Widths[0] || e.plan.Loop.Mode != ir.Marked || e.plan.Loop.Region.Loop() == nil {
		return
	}
	for _, a := range e.plan.Accesses {
		if a.Op != ir.Load || a.Region != e.plan.Body || !e.plan.SameStride(a, a) || a.Stride != a.Size || a.Ptr().Root().Op == ir.Alloca || e.plan.Neighbours(a)[0] != a {
			continue
		}
		at := e.address(a)
		ahead := e.Do(ir.Add, at.offset, e.DoInt(ir.Mul, e.DoInt(ir.MinU, e.guard.iterations, longestReach/a.Size), a.Size))
		for line := int64(0); line < int64(e.lanes)*a.Size; line += cacheLine {
			e.Op(ir.Prefetch, ir.Type{}, at.ptr, e.DoInt(ir.Add, ahead, line))
		}
	}
}
