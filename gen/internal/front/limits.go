package front

import "cmp"

// The limits of one marked function, with all that it inlines. Within them, time and memory grow with its size.
const (
	maxCalls  = 20_000
	maxDepth  = 64 // of calls
	maxValues = 500_000
	// stepsPerValue bounds the work that adds no value: expressions that fold or are shared, and the arguments of exits.
	stepsPerValue = 10
	// Many passes visit an operation once for each region around it, and the allocator once for each loop.
	maxNesting     = 1000
	maxLoopNesting = 200
)

// spend counts steps of work, and refuses a function that has grown past a limit.
func (l *lowerer) spend(steps int) {
	l.steps += steps
	most := cmp.Or(l.request.MaxValues, maxValues)
	switch {
	case l.Func.NumValues() > most || l.steps > stepsPerValue*most:
		l.refuseSize("the function is too large (the limit is %d operations, with what it inlines): use loops, or compile smaller functions", most)
	case l.Current().Depth > maxNesting || len(l.loops) > maxLoopNesting:
		l.refuseSize("the code nests too deeply (the limits are %d branches and %d loops, and what follows an early exit nests in it): "+
			"compile smaller functions", maxNesting, maxLoopNesting)
	}
}

// refuseSize ends the lowering for good, since more facts would not make the function smaller.
func (l *lowerer) refuseSize(format string, args ...any) {
	l.mustRetry = false
	l.reject(format, args...)
}
