package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Lane counts are powers of two, but for the three registers that divergentMultiple may choose.
const (
	minLanes        = 2
	laneByLaneWidth = 8
	movedLanes      = 16 // the most that a trip gathers and scatters one by one, unless a register holds more
)

// A trip works on several registers of each value, to hide latency and the loop's own cost,
// as long as its vector instructions number at most these.
const (
	fourfoldWork   = 72
	twofoldWork    = 160
	chainedWork    = 640 // fourfold, for a long chain of multiplications
	wholeRegisters = 8   // of each value, for a loop that one trip takes whole
	shortTail      = 24  // a loop this cheap gets a further, narrower stage
)

// laneBytes estimates the size of v's lanes after narrowing.
func (p *plan) laneBytes(v *ir.Value) int {
	switch t := v.Accessed(); {
	case v.Op.IsCompare():
		return max(p.laneBytes(v.Args[0]), p.laneBytes(v.Args[1]))
	case t.Kind == ir.Void || t.Kind == ir.Bool || !p.varies(v) && !v.Op.Writes():
		return 1
	case !t.Kind.IsInt() || v.Op.Reads() || v.Op.Writes():
		return t.Size()
	}
	k, _ := p.ranges.Of(v).Narrowest()
	return min(k.Size(), v.Type.Size(), ir.I32.Size())
}

// isVectorWork reports whether v becomes vector instructions on the usual path.
func (p *plan) isVectorWork(v *ir.Value) bool {
	for _, c := range p.carried {
		if s, ok := c.(summed); ok && p.follows(v, s.summedIn()) {
			return false
		}
	}
	if v.Op.IsCompare() && !p.testsCounterOrUniform(v) || v.Op.Writes() {
		return true
	}
	return p.varies(v) && !v.Op.IsCompare() && !v.Op.IsConvert()
}

func (p *plan) eachUsual(r *ir.Region, visit func(*ir.Value)) {
	for _, v := range r.Ops {
		visit(v)
		for _, inner := range v.Regions {
			if inner.Role != ir.Cold {
				p.eachUsual(inner, visit)
			}
		}
	}
}

// Weights of operations that take several instructions, or many cycles, for each register.
const (
	gatherWork = 8
	divideWork = 6
)

// workAt estimates the instructions that r takes at so many lanes.
func (p *plan) workAt(r *ir.Region, lanes int) (work int) {
	p.eachUsual(r, func(v *ir.Value) {
		if !p.isVectorWork(v) {
			return
		}
		weight := 1
		if a := p.accessOf[v]; a != nil && a.table == 0 && (!a.isAffine() || a.stride > maxFields*a.size) {
			weight = gatherWork
		} else if a != nil && a.isInterleaved() {
			weight = int(a.stride / a.size)
		} else if v.Op == ir.FDiv || v.Op == ir.FSqrt || v.Op.IsDivision() && !v.IsPure() {
			weight = divideWork
		}
		work += weight * (1 + (lanes*p.laneBytes(v)-1)/p.target.VectorBytes)
	})
	return work
}

func (e *emitter) work(r *ir.Region) int {
	return e.workAt(r, min(e.lanes, e.target.VectorBytes/ir.I32.Size()))
}

// maxPrivateBytes bounds what the lanes of one trip take of the frame.
const maxPrivateBytes = 1 << 20

// limitByFrame narrows the loop until each lane's copies of its arrays fit.
func (p *plan) limitByFrame() {
	bytes := 0
	p.body.Walk(func(v *ir.Value) {
		if v.Op == ir.Alloca {
			bytes += int(v.Aux)
		}
	})
	for p.maxLanes > 1 && p.maxLanes*bytes > maxPrivateBytes {
		p.maxLanes /= 2
	}
	if p.maxLanes*ir.I32.Size() < p.target.VectorBytes && 2*p.maxLanes*bytes > maxPrivateBytes {
		p.note(p.loop, LargeArrays)
	}
}

// chooseWidths sets the lanes of the main vector loop, and of those that take up its remainder.
func (p *plan) chooseWidths() {
	p.limitByFrame()
	asked := p.loop.AskedLanes
	if asked > p.maxLanes {
		p.note(p.loop, FewerLanes)
	}
	if p.maxLanes < minLanes {
		return
	}
	one, atomics := p.registerLanes(), 0
	p.eachUsual(p.body, func(v *ir.Value) {
		if v.Op == ir.Atomic {
			atomics++
		}
	})
	if atomics > 0 {
		one = min(one, laneByLaneWidth)
	}
	trips, fixed := p.fixedTrips()
	switch {
	case asked > 0:
		p.setWidths(asked, min(one, asked))
	case atomics > 0 && p.loop.Mode == ir.Items && p.workAt(p.body, one) < 2*atomics*one:
		p.note(p.loop, LeftScalar)
	case atomics > 0:
		p.setWidths(one, one)
	case fixed && trips <= min(p.maxLanes, wholeRegisters*one) && p.workAt(p.body, trips) <= twofoldWork:
		p.widths, p.singleIteration = []int{trips}, true
	default:
		p.setWidths(p.interleave(one))
	}
}

// registerLanes returns the lanes in one register of the narrowest values, unless the widest would then take more than four.
func (p *plan) registerLanes() int {
	narrowest, widest := ir.I64.Size(), 1
	p.eachUsual(p.body, func(v *ir.Value) {
		if p.isVectorWork(v) {
			widest = max(widest, p.laneBytes(v))
			if v.Op.Reads() || v.Op.Writes() || v.Type.Kind.IsFloat() {
				narrowest = min(narrowest, p.laneBytes(v))
			}
		}
	})
	narrowest = min(narrowest, max(widest, ir.I32.Size()))
	return min(p.target.VectorBytes/narrowest, 4*p.target.VectorBytes/widest, p.maxLanes)
}

// interleave returns the lanes of the main loop, which may take several registers of each value, and those of the next loop.
func (p *plan) interleave(one int) (main, next int) {
	hasLoop := false
	p.eachUsual(p.body, func(v *ir.Value) { hasLoop = hasLoop || v.IsLoop() })
	main = one
	switch {
	case slices.ContainsFunc(p.accesses, func(a *access) bool { return a.indirect != nil }):
	case !hasLoop && p.workAt(p.body, 4*one) <= fourfoldWork && !p.hasCombiningScan():
		main = 4 * one
	case !hasLoop && p.isLongChain() && p.workAt(p.body, 4*one) <= chainedWork && !p.hasCombiningScan():
		main, p.chained = 4*one, true
	case p.workAt(p.body, 2*one) <= twofoldWork:
		main = p.divergentMultiple(one) * one
	}
	for main > one && main%(2*one) == 0 && (p.accumulators(main) > p.target.VectorRegisters/2 || main*p.laneMoves() > movedLanes) {
		main /= 2
	}
	if main == 4*one && !p.chained && p.loop.Mode == ir.Marked {
		fewer := min(p.widening(), one/minLanes)
		return main / fewer, one / fewer
	}
	return main, one
}

// setWidths gives the main loop its lanes, and adds the loops for the remainder, of which the first has one register's.
func (p *plan) setWidths(main, one int) {
	p.widths = []int{min(main, p.maxLanes)}
	if p.widths[0] > one || p.masksTail() {
		p.widths = append(p.widths, one)
	}
	if p.widths[0] >= 4*one && p.masksTail() && p.storesWhatItLoads() {
		p.widths = append(p.widths, one)
	}
	if one >= 16 && !p.masksTail() && p.workAt(p.body, one/4) <= shortTail {
		p.widths = append(p.widths, one/4)
	}
}

// storesWhatItLoads reports whether a marked loop stores to an address that it loads. What a masked
// store wrote is slow to load again, and the next call may be about to.
func (p *plan) storesWhatItLoads() bool {
	return p.loop.Mode == ir.Marked && slices.ContainsFunc(p.accesses, func(store *access) bool {
		return store.Op == ir.Store && store.isAffine() && slices.ContainsFunc(p.accesses, func(load *access) bool {
			return load.Op == ir.Load && load.ptr() == store.ptr() && load.Args[1] == store.Args[1]
		})
	})
}

// widening returns how many registers a loop stores for each that it loads, if it is element-wise.
// Its loads widen by themselves, so it need not take a whole register of them.
func (p *plan) widening() int {
	loaded, stored := int64(0), int64(ir.I64.Size())
	for _, a := range p.accesses {
		switch {
		case !a.isAffine() || a.stride != a.size || len(p.carried) > 0:
			return 1
		case a.Op.Writes():
			stored = min(stored, a.size)
		default:
			loaded = max(loaded, a.size)
		}
	}
	if loaded == 0 || !slices.ContainsFunc(p.accesses, func(a *access) bool { return a.Op.Writes() }) {
		return 1
	}
	return int(min(max(stored/loaded, 1), 4))
}

// accumulators returns the registers that the reductions and per-lane extremes take at so many lanes.
func (p *plan) accumulators(lanes int) (registers int) {
	for _, c := range p.carried {
		switch c := c.(type) {
		case *reduction:
			if !c.sharesRegister(p) {
				registers += lanes * p.param(c.slot).Type.Size() / p.target.VectorBytes
			}
		case *argExtremePerLane:
			registers += lanes * c.bytesPerLane(p) / p.target.VectorBytes
		}
	}
	return registers
}

// laneMoves counts the gathers and scatters that no instruction does.
func (p *plan) laneMoves() (n int) {
	for _, a := range p.accesses {
		if p.isScattered(a) && (a.size < 4 || !p.target.MaskedTails || p.isGatheredByLanes(a)) {
			n++
		}
	}
	return n
}

// isScattered reports whether a is a gather or a scatter.
func (p *plan) isScattered(a *access) bool {
	switch {
	case !a.isAffine():
		return a.table == 0 && p.compressIndexStoredAt(a) == nil && p.compressIndexOfFields(a.fields) == nil
	case a.isInterleaved():
		return a.Op == ir.Store && !p.target.MaskedTails && int64(len(a.fields))*a.size < a.stride
	}
	return max(a.stride, -a.stride) > a.size && a.butterfly == nil && !p.isPrivate(a.ptr())
}

// isGatheredByLanes reports whether a is a gather that takes a load for each lane, and so is best without a mask.
func (p *plan) isGatheredByLanes(a *access) bool {
	return a.indirect != nil || a.Op == ir.Load && a.size >= 4 && p.isScattered(a) && !p.hasFastGathers()
}

// hasCombiningScan reports whether a running value goes through the lanes, which takes longer the more there are.
func (p *plan) hasCombiningScan() bool {
	for _, l := range p.scans {
		if l.op != ir.Invalid && !l.counts(p) {
			return true
		}
	}
	return false
}

// fixedTrips returns the loop's trip count, if that is a constant which one vector trip could take.
func (p *plan) fixedTrips() (int, bool) {
	start, fixedStart := p.loop.Start().Int()
	end, fixedEnd := p.loop.End().Int()
	n := end - start
	return int(n), fixedStart && fixedEnd && n >= minLanes && n&(n-1) == 0 && !p.needsScalarEpilogue && !p.hasDryRun()
}

// longChain is the number of dependent slow operations from which a core no longer overlaps successive trips by itself.
const longChain = 8

// isLongChain reports whether the body is bound by latency, on lanes of which a register holds many.
func (p *plan) isLongChain() bool {
	depths, deepest := map[*ir.Value]int{}, 0
	p.eachUsual(p.body, func(v *ir.Value) {
		for _, arg := range v.Args {
			for _, source := range append(ir.Choices(arg), arg) {
				depths[v] = max(depths[v], depths[source])
			}
		}
		if p.varies(v) && (v.Op == ir.Mul || v.Op == ir.FMul || v.Op == ir.FMA || v.Op == ir.FDiv || v.Op == ir.FSqrt) {
			depths[v]++
		}
		deepest = max(deepest, depths[v])
	})
	return deepest >= longChain
}

// divergentMultiple returns how many registers of each value a trip takes. An inner loop whose lanes
// leave one by one is a chain from trip to trip, so it gets as many as its state leaves room for.
func (p *plan) divergentMultiple(one int) int {
	const temporaries = 4
	state := 0
	p.eachUsual(p.body, func(v *ir.Value) {
		if !v.IsLoop() || !p.diverges(v) {
			return
		}
		registers := 1 // the mask
		for _, kept := range slices.Concat(v.Body().Params, v.Defs()) {
			if p.varies(kept) && p.uses[kept.ID] > 0 {
				registers += 1 + (one*p.laneBytes(kept)-1)/p.target.VectorBytes
			}
		}
		state = max(state, registers)
	})
	if state == 0 || p.hasCombiningScan() || p.workAt(p.body, 4*one) > twofoldWork {
		return 2
	}
	switch fit := (p.target.VectorRegisters - temporaries) / state; {
	case fit >= 4:
		return 4
	case fit == 3 && p.loop.Mode == ir.Marked && len(p.carried) == 0 && !p.hasDryRun():
		return 3
	}
	return 2
}
