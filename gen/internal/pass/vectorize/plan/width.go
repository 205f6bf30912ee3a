package plan

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Lane counts are powers of two, but for the three registers that divergentMultiple may choose.
const (
	MinLanes        = 2
	laneByLaneWidth = 8
	movedLanes      = 16 // the most that a vector iteration gathers and scatters one by one, unless a register holds more
)

// A vector iteration works on several registers of each value, to hide latency and the loop's own cost,
// as long as its vector instructions number at most these.
const (
	fourfoldWork   = 72
	twofoldWork    = 160
	chainedWork    = 640 // fourfold, for a long chain of multiplications
	wholeRegisters = 8   // of each value, for a loop that one vector iteration takes whole
	shortTail      = 24  // a loop this cheap gets a further, narrower stage
)

// laneBytes estimates the size of v's lanes after narrowing.
func (p *Plan) laneBytes(v *ir.Value) int {
	switch t := v.Accessed(); {
	case v.Op.IsCompare():
		return max(p.laneBytes(v.Args[0]), p.laneBytes(v.Args[1]))
	case t.Kind == ir.Void || t.Kind == ir.Bool || !p.Varies(v) && !v.Op.Writes():
		return 1
	case !t.Kind.IsInt() || v.Op.Reads() || v.Op.Writes():
		return t.Size()
	}
	k, _ := p.Ranges.Of(v).Narrowest()
	return min(k.Size(), v.Type.Size(), ir.I32.Size())
}

// isVectorWork reports whether v becomes vector instructions on the usual path.
func (p *Plan) isVectorWork(v *ir.Value) bool {
	for _, c := range p.Carried {
		switch c.(type) {
		case *recur.Sum, *CountByPopcount, *CountInLanes:
			if p.Follows(v, c.Key()) {
				return false
			}
		}
	}
	if p.IsUpdate(v) || p.Periodic[v] != nil {
		return false
	}
	if v.Op.IsCompare() && !p.testsCounterOrUniform(v) || v.Op.Writes() {
		return true
	}
	return p.Varies(v) && !v.Op.IsCompare() && !v.Op.IsConvert()
}

func (p *Plan) eachUsual(r *ir.Region, visit func(*ir.Value)) {
	for _, v := range r.Ops {
		visit(v)
		for _, inner := range v.Regions {
			if inner.Role != ir.Cold {
				p.eachUsual(inner, visit)
			}
		}
	}
}

// workAt estimates the vector work of r at so many lanes, in simple instructions.
func (p *Plan) workAt(r *ir.Region, lanes int) (work int) {
	p.eachUsual(r, func(v *ir.Value) {
		if p.isVectorWork(v) {
			work += p.weight(v) * (1 + (lanes*p.laneBytes(v)-1)/p.Target.VectorBytes)
		}
	})
	return work
}

// weight returns the work of v for each register. What keeps a unit busy for long counts as one instruction for each cycle.
func (p *Plan) weight(v *ir.Value) int {
	const usualLanes = 8 // of 4 bytes; in a wider register simple instructions are slower too
	costs := p.Target.Costs.Vector
	switch a := p.AccessOf[v]; {
	case a != nil && a.Table != nil:
		return a.Table.Instructions
	case a != nil && a.Window == nil && (!a.IsAffine() || a.Stride > maxFields*a.Size):
		return int(math.Ceil(usualLanes * costs[target.Transfer].Busy))
	case a != nil && a.IsInterleaved():
		return int(a.Stride / a.Size)
	case target.ClassOf(v.Op) == target.FloatDivide || v.Op.IsDivision() && !v.IsPure():
		return int(math.Ceil(costs[target.FloatDivide].Busy / float64(max(p.Target.VectorBytes/(4*usualLanes), 1))))
	}
	return 1
}

// skipCost is the least work that is worth a test for no active lane, which may be mispredicted.
const (
	skipCost     = 24
	skipAccesses = 4
)

// IsWorthSkipping reports whether an arm of a branch has enough work for a test that no lane takes it.
func (p *Plan) IsWorthSkipping(arm *ir.Region, lanes int) bool {
	register, accesses := p.Target.VectorBytes/ir.I32.Size(), 0
	arm.Walk(func(v *ir.Value) {
		if p.AccessOf[v] != nil && !p.Invariant[v] {
			accesses++
		}
	})
	switch {
	case !p.isLoop():
	case !p.Target.MaskedTails && arm.Has(p.isVisibleStore) && arm.Has(ir.Load.Is):
		return true // without cheap masks a store makes that test anyway, and making it first spares the arm's loads
	case p.Loop.Mode == ir.Marked && lanes >= 4*register && accesses >= skipAccesses:
		return true // over several registers one test is cheap, and it may spare the cache whole slices
	}
	return p.workAt(arm, min(lanes, register)) >= skipCost
}

// maxPrivateBytes bounds what the lanes of one vector iteration take of the frame.
const maxPrivateBytes = 1 << 20

// limitByFrame narrows the loop until each lane's copies of its arrays fit.
func (p *Plan) limitByFrame() {
	bytes := 0
	p.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.Alloca {
			bytes += int(v.Aux)
		}
	})
	for p.maxLanes > 1 && p.maxLanes*bytes > maxPrivateBytes {
		p.maxLanes /= 2
	}
	switch {
	case 2*p.maxLanes*bytes <= maxPrivateBytes:
	case p.maxLanes < MinLanes:
		p.note(p.Loop, HugeArrays)
	case p.maxLanes*ir.I32.Size() < p.Target.VectorBytes:
		p.note(p.Loop, LargeArrays)
	}
}

// chooseWidths sets the lanes of the main vector loop, and of those that take up its remainder.
func (p *Plan) chooseWidths() {
	p.limitByFrame()
	asked := p.Loop.AskedLanes
	if p.maxLanes < MinLanes {
		return
	}
	one, atomics := p.registerLanes(), 0
	p.eachUsual(p.Body, func(v *ir.Value) {
		if v.Op == ir.Atomic {
			atomics++
		}
	})
	if atomics > 0 {
		one = min(one, laneByLaneWidth)
	}
	iterations, fixed := p.fixedIterations()
	switch {
	case asked > 0:
		p.fitWidths(asked, min(one, asked))
		if len(p.Widths) > 0 && p.Widths[0] < asked {
			p.note(p.Loop, FewerLanes)
		}
	case atomics > 0 && p.Loop.Mode == ir.Items && p.workAt(p.Body, one) < 2*atomics*one:
		p.note(p.Loop, LeftScalar)
	case atomics > 0:
		p.fitWidths(one, one)
	case fixed && iterations <= min(p.maxLanes, wholeRegisters*one) && p.workAt(p.Body, iterations) <= twofoldWork:
		p.Widths, p.SingleIteration = []int{iterations}, true
	default:
		p.fitWidths(p.interleave(one))
	}
}

// registerLanes returns the lanes in one register of the narrowest values, unless the widest would then take more than four.
func (p *Plan) registerLanes() int {
	narrowest, widest := ir.I64.Size(), 1
	p.eachUsual(p.Body, func(v *ir.Value) {
		if p.isVectorWork(v) {
			widest = max(widest, p.laneBytes(v))
			if v.Op.Reads() || v.Op.Writes() || v.Type.Kind.IsFloat() {
				narrowest = min(narrowest, p.laneBytes(v))
			}
		}
	})
	narrowest = min(narrowest, max(widest, ir.I32.Size()))
	return min(p.Target.VectorBytes/narrowest, 4*p.Target.VectorBytes/widest, p.maxLanes)
}

// interleave returns the lanes of the main loop, which may take several registers of each value, and those of the next loop.
func (p *Plan) interleave(one int) (main, next int) {
	hasLoop := false
	p.eachUsual(p.Body, func(v *ir.Value) { hasLoop = hasLoop || v.IsLoop() })
	main = one
	switch {
	case slices.ContainsFunc(p.Accesses, func(a *Access) bool { return a.Indirect != nil }):
	case !hasLoop && p.workAt(p.Body, 4*one) <= fourfoldWork && !p.hasCombiningScan():
		main = 4 * one
	case !hasLoop && p.isLongChain() && p.workAt(p.Body, 4*one) <= chainedWork && !p.hasCombiningScan():
		main, p.Chained = 4*one, true
	case p.tileMultiple(one) > 0:
		return p.tileMultiple(one) * one, one
	case p.workAt(p.Body, 2*one) <= twofoldWork:
		main = p.divergentMultiple(one) * one
	case p.longBodyMultiple(one) > 1:
		return p.longBodyMultiple(one) * one, one
	}
	for main > one && main%(2*one) == 0 && (p.accumulators(main) > p.Target.VectorRegisters/2 || main*p.laneMoves() > movedLanes) {
		main /= 2
	}
	if main == 4*one && !p.Chained && p.isLoop() {
		fewer := min(p.widening(), one/MinLanes)
		return main / fewer, one / fewer
	}
	return main, one
}

// setWidths gives the main loop its lanes, and adds the loops for the remainder, of which the first has one register's.
func (p *Plan) setWidths(main, one int) {
	p.Widths = []int{min(main, p.maxLanes)}
	if p.Widths[0] > one || p.MasksTail() {
		p.Widths = append(p.Widths, one)
	}
	if p.Widths[0] >= 4*one && p.MasksTail() && p.StoresWhatItLoads() {
		p.Widths = append(p.Widths, one)
	}
	switch {
	case one < 16 || p.MasksTail():
	case p.workAt(p.Body, one/4) <= shortTail:
		p.Widths = append(p.Widths, one/4)
	case p.isWidened(one):
		p.Widths = []int{min(one, p.maxLanes), one / 4}
	}
}

// isWidened reports whether so many lanes already fill several registers, with wider values or with the fields of a pixel.
// The loop then needs no more lanes to hide latency, but a remainder in scalar code would take as long as many vector iterations.
func (p *Plan) isWidened(lanes int) bool {
	if !p.isLoop() || p.Loop.AskedLanes > 0 || p.Chained || p.Body.Has((*ir.Value).IsLoop) || p.laneMoves() > 0 {
		return false
	}
	hasFields := slices.ContainsFunc(p.Accesses, func(a *Access) bool { return a.IsInterleaved() && len(a.Fields) > 2 })
	return hasFields || 2*p.workAt(p.Body, lanes) >= 3*p.workAt(p.Body, lanes/4)
}

// StoresWhatItLoads reports whether a marked loop stores to an address that it loads. What a masked
// store wrote is slow to load again, and the next call may be about to.
func (p *Plan) StoresWhatItLoads() bool {
	return p.isLoop() && slices.ContainsFunc(p.Accesses, func(store *Access) bool {
		return store.Op == ir.Store && store.IsAffine() && slices.ContainsFunc(p.Accesses, func(load *Access) bool {
			return load.Op == ir.Load && load.Ptr() == store.Ptr() && load.Args[1] == store.Args[1]
		})
	})
}

// widening returns how many registers a loop stores for each that it loads, if it is element-wise.
// Its loads widen by themselves, so it need not take a whole register of them.
func (p *Plan) widening() int {
	loaded, stored := int64(0), int64(ir.I64.Size())
	for _, a := range p.Accesses {
		switch {
		case !a.IsAffine() || a.Stride != a.Size || len(p.Carried) > 0:
			return 1
		case a.Op.Writes():
			stored = min(stored, a.Size)
		default:
			loaded = max(loaded, a.Size)
		}
	}
	if loaded == 0 || !slices.ContainsFunc(p.Accesses, func(a *Access) bool { return a.Op.Writes() }) {
		return 1
	}
	return int(min(max(stored/loaded, 1), 4))
}

// accumulators returns the registers that the reductions and per-lane extremes take at so many lanes.
func (p *Plan) accumulators(lanes int) (registers int) {
	for _, c := range p.Carried {
		switch c := c.(type) {
		case *recur.Reduction:
			if !p.SharesRegister(c) {
				registers += lanes * p.Param(c.Slot).Type.Size() / p.Target.VectorBytes
			}
		case *ArgExtremePerLane:
			registers += lanes * c.bytesPerLane(p) / p.Target.VectorBytes
		}
	}
	return registers
}

// laneMoves counts the gathers and scatters that no instruction does.
func (p *Plan) laneMoves() (n int) {
	for _, a := range p.Accesses {
		if p.isScattered(a) && (a.Size < 4 || !p.Target.MaskedTails || p.isGatheredByLanes(a)) {
			n++
		}
	}
	return n
}

// isScattered reports whether a is a gather or a scatter.
func (p *Plan) isScattered(a *Access) bool {
	switch {
	case !a.IsAffine():
		return a.Table == nil && a.Window == nil && a.Cursor == nil && !p.IsUpdate(a.Value) && !p.isAppend(a) &&
			p.CompressIndexStoredAt(a) == nil && p.CompressIndexOfFields(a.Fields) == nil
	case a.IsInterleaved():
		return a.Op == ir.Store && !p.Target.MaskedTails && int64(len(a.Fields))*a.Size < a.Stride
	}
	return max(a.Stride, -a.Stride) > a.Size && a.Butterfly == nil && a.Window == nil && !p.IsPrivate(a.Ptr())
}

// isGatheredByLanes reports whether a is a gather that takes a load for each lane, and so is best without a mask.
func (p *Plan) isGatheredByLanes(a *Access) bool {
	return a.Indirect != nil || a.Op == ir.Load && a.Size >= 4 && p.isScattered(a) && !p.hasFastGathers()
}

// hasCombiningScan reports whether a running value goes through the lanes, which takes longer the more there are.
func (p *Plan) hasCombiningScan() bool {
	for _, l := range p.Scans {
		if l.Op != ir.Invalid && !p.Counts(l) && !p.JumpsAhead(l) {
			return true
		}
	}
	return false
}

// fixedIterations returns the loop's count of iterations, if that is a constant which one vector iteration could take.
func (p *Plan) fixedIterations() (int, bool) {
	start, fixedStart := p.Loop.Start().Int()
	end, fixedEnd := p.Loop.End().Int()
	n := end - start
	return int(n), fixedStart && fixedEnd && n >= MinLanes && n&(n-1) == 0 && !p.NeedsScalarEpilogue && !p.Speculates()
}

// longChain is the number of dependent slow operations from which a core no longer overlaps successive vector iterations by itself.
const longChain = 8

// isLongChain reports whether the body is bound by latency, on lanes of which a register holds many.
func (p *Plan) isLongChain() bool {
	depths, deepest := map[*ir.Value]int{}, 0
	p.eachUsual(p.Body, func(v *ir.Value) {
		for _, arg := range v.Args {
			for _, source := range append(ir.Choices(arg), arg) {
				depths[v] = max(depths[v], depths[source])
			}
		}
		if p.Varies(v) && (v.Op == ir.Mul || v.Op == ir.FMul || v.Op == ir.FMA || v.Op == ir.FDiv || v.Op == ir.FSqrt) ||
			v.Op == ir.Load && p.AccessOf[v] != nil && p.isScattered(p.AccessOf[v]) {
			depths[v]++
		}
		deepest = max(deepest, depths[v])
	})
	return deepest >= longChain
}

// divergentMultiple returns how many registers of each value a vector iteration takes. An inner loop whose lanes
// leave one by one is a chain from iteration to iteration, so it gets as many as its state leaves room for.
func (p *Plan) divergentMultiple(one int) int {
	const temporaries = 4
	state := 0
	p.eachUsual(p.Body, func(v *ir.Value) {
		if !v.IsLoop() || !p.Diverges(v) {
			return
		}
		registers := 1 // the mask
		for _, kept := range slices.Concat(v.Body().Params, v.Defs()) {
			if p.Varies(kept) && p.uses[kept.ID] > 0 {
				registers += 1 + (one*p.laneBytes(kept)-1)/p.Target.VectorBytes
			}
		}
		state = max(state, registers)
	})
	if state == 0 || p.hasCombiningScan() || p.workAt(p.Body, 4*one) > twofoldWork {
		return 2
	}
	switch fit := (p.Target.VectorRegisters - temporaries) / state; {
	case fit >= 4:
		return 4
	case fit == 3 && p.isLoop() && len(p.Carried) == 0 && !p.Speculates():
		return 3
	}
	return 2
}

// tileMultiple returns how many registers of each value a vector iteration takes, if its time goes to light inner loops
// that all lanes run in step, and otherwise 0. Each accumulator of such a loop is a chain, and each uniform load serves
// all the registers, so more is better while m*accumulators + m loaded registers + 1 uniform one + the invariant floats fit.
func (p *Plan) tileMultiple(one int) int {
	accumulators, work, inStep, invariants := 0, 0, true, map[*ir.Value]bool{}
	p.eachUsual(p.Body, func(v *ir.Value) {
		if !v.IsLoop() {
			return
		}
		registers := 0
		for _, param := range v.Body().Params {
			if p.Varies(param) {
				registers += 1 + (one*p.laneBytes(param)-1)/p.Target.VectorBytes
			}
		}
		v.Body().Walk(func(op *ir.Value) {
			for _, arg := range op.Args {
				if arg.Type.Kind.IsFloat() && arg.Op != ir.Const && !p.Body.Contains(arg) {
					invariants[arg] = true
				}
			}
		})
		accumulators, work, inStep = max(accumulators, registers), max(work, p.workAt(v.Body(), one)), inStep && !p.Diverges(v)
	})
	if work == 0 || !inStep || !p.isLoop() || len(p.Carried) > 0 || p.Speculates() || p.laneMoves() > 0 {
		return 0
	}
	for m := 4; m > 2; m-- {
		if m*(accumulators+1)+1+len(invariants) <= p.Target.VectorRegisters && m*work <= twofoldWork && m*one <= p.maxLanes {
			return m
		}
	}
	return 0
}
