package cost

import (
	"math"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// vectorLoop prices the body of a plan at one width.
type vectorLoop struct {
	*model
	plan   *plan.Plan
	lanes  int
	demand demand
	active float64 // the share of lanes that a mask lets through
}

func (m *model) newVectorLoop(p *plan.Plan, lanes int) *vectorLoop {
	return &vectorLoop{m, p, lanes, demandOf(p.Loop, func(v *ir.Value) bool { return p.Hoisted[v] }), m.taken}
}

// iteration returns the cycles of one vector iteration.
func (l *vectorLoop) iteration() float64 {
	b := l.region(l.plan.Body, false)
	latency := l.carry(&b)
	if l.plan.Updates != nil {
		l.update(&b, l.plan.Updates)
	}
	l.repeatLoads(&b)
	l.spill(&b, l.plan.Body)
	b.scalar(target.Simple, 1)
	b.scalar(target.Branch, 1)
	return max(b.cycles(), latency, l.throughMemory(), 1)
}

// region prices r, which a mask keeps some lanes out of if masked.
func (l *vectorLoop) region(r *ir.Region, masked bool) bill {
	b := l.newBill()
	for _, v := range r.Ops {
		switch a := l.plan.AccessOf[v]; {
		case l.plan.Invariant[v], l.plan.IsUpdate(v), l.plan.Periodic[v] != nil, l.repeats(v, repeatDepth):
		case v.IsLoop():
			b.apart += l.innerLoop(v, masked)
		case v.Op == ir.If:
			l.branch(&b, v, masked)
		case a != nil && (v.Op.Writes() || l.demand[v] > 0):
			l.access(&b, a, masked)
		case l.demand[v] == 0:
		case v.Op.IsCheck() || v.Op == ir.Exit:
			l.test(&b, v.Args[condition(v)])
		default:
			l.operation(&b, v)
		}
	}
	return b
}

// test prices a branch on whether cond holds in any lane.
func (l *vectorLoop) test(b *bill, cond *ir.Value) {
	b.scalar(target.Branch, 1)
	if l.plan.Varies(cond) && !l.isScalarTest(cond) {
		b.vector(target.Simple, l.registers(cond)-1)
		b.vector(target.Transfer, 1)
	}
}

func (l *vectorLoop) branch(b *bill, v *ir.Value, masked bool) {
	uniform := l.plan.Uniform(v.Cond())
	for k, share := range l.shares(v) {
		arm := v.Regions[k]
		switch {
		case uniform:
			b.scalar(target.Branch, 0.5)
		case arm.Role == ir.Cold || l.plan.IsWorthSkipping(arm, l.lanes) || arm.Has(l.plan.NeedsActiveLane):
			l.test(b, v.Cond())
			share = 1 - math.Pow(1-share, float64(l.lanes)) // that some lane takes it
		default:
			share = 1
		}
		if share > 0 {
			b.add(l.region(arm, masked || !uniform), share)
		}
	}
	for _, result := range v.Results {
		if !uniform {
			b.vector(target.Simple, l.registers(result))
		}
	}
}

// innerLoop returns the cycles of a whole inner loop.
func (l *vectorLoop) innerLoop(v *ir.Value, masked bool) float64 {
	body, diverges := v.Body(), l.plan.Diverges(v)
	outer := l.active
	if diverges { // its masks are full at first, and soon nearly empty
		l.active = 1 / float64(l.lanes)
	}
	b, iterations := l.region(body, masked || diverges), l.iterations(v)
	l.active = outer
	if diverges {
		iterations *= 1 + l.spread*math.Log2(float64(l.lanes))
		for _, result := range v.Defs() {
			if l.demand[result] > 0 {
				b.vector(target.Simple, l.registers(result)) // a lane that has left keeps it
			}
		}
		b.vector(target.Transfer, 1)
	}
	l.spill(&b, body)
	b.scalar(target.Simple, 1)
	b.scalar(target.Branch, 1)
	return loopCycles(iterations, b.cycles(), chain(body, l, func(int) bool { return true }))
}

// temporaries is the registers that an iteration needs beside what it carries.
const temporaries = 3

// spill prices the carried registers of a loop that do not fit. Each is loaded and stored in every iteration.
func (l *vectorLoop) spill(b *bill, body *ir.Region) {
	excess := float64(temporaries - l.plan.Target.VectorRegisters)
	for _, param := range body.Params {
		if l.plan.Varies(param) {
			excess += l.registers(param)
		}
	}
	b.vector(target.Load, max(excess, 0))
	b.vector(target.Store, max(excess, 0))
}

func (l *vectorLoop) operation(b *bill, v *ir.Value) {
	n, bytes := l.registers(v), l.laneBytes(v)
	switch {
	case !l.plan.Varies(v):
		if !isFree(v) {
			b.scalar(classOf(v), 1)
		}
	case v.Type.Kind == ir.Ptr:
		b.scalar(target.Simple, float64(l.lanes))
	case v.Op.IsCompare() && l.isScalarTest(v):
	case v.Op == ir.Trunc || v.Op == ir.SExt || v.Op == ir.ZExt || v.Op == ir.Bitcast || v.Op == ir.Length:
		l.resize(b, v.Args[0], bytes)
	case v.Op.IsDivision():
		l.division(b, v)
	case v.Op == ir.DivWide || v.Op == ir.RemWide: // one lane at a time
		b.scalar(target.Divide, float64(l.lanes))
		b.vector(target.Transfer, float64(l.lanes*(len(v.Args)+1)))
	default:
		for _, arg := range v.Args {
			l.resize(b, arg, bytes)
		}
		b.vector(classOf(v), n)
		b.vector(target.Simple, n*float64(l.instructions(v)-1))
	}
}

// instructions returns those that v takes for each register.
func (l *vectorLoop) instructions(v *ir.Value) int {
	n := l.costs.Instructions(v.Op, l.laneBytes(v))
	switch {
	case v.Op == ir.Mul && isPowerOfTwo(v.Args[1]):
		return 1
	case (v.Op == ir.Shl || v.Op == ir.ShrS || v.Op == ir.ShrU || v.Op == ir.RotL) && l.plan.Uniform(v.Args[1]):
		if l.costs.MapsBytes && l.laneBytes(v) == 1 {
			return 1
		}
		return min(n, 2)
	}
	return n
}

func (l *vectorLoop) division(b *bill, v *ir.Value) {
	n, bytes := l.registers(v), l.laneBytes(v)
	switch {
	case isPowerOfTwo(v.Args[1]):
		b.vector(target.Simple, 2*n)
	case v.Args[1].Op == ir.Const:
		b.vector(target.Multiply, n*float64(multiplicationsOf(v)))
		high := ir.MulHiS
		if v.Op == ir.DivU || v.Op == ir.RemU {
			high = ir.MulHiU
		}
		b.vector(target.Simple, n*float64(1+l.costs.Instructions(high, bytes)))
	default: // by way of floats that are twice as wide, or at least 4 bytes
		b.vector(target.FloatDivide, n*float64(max(2, ir.F32.Size()/bytes)))
		b.vector(target.Simple, n*float64(l.costs.Instructions(v.Op, bytes)))
	}
}

// resize prices giving v lanes of so many bytes.
func (l *vectorLoop) resize(b *bill, v *ir.Value, bytes int) {
	switch {
	case l.plan.Uniform(v):
		if l.plan.Body.Contains(v) && !l.plan.Invariant[v] && v.Op != ir.Load { // a load can fill the lanes itself
			b.vector(target.Transfer, 1)
		}
	case !l.plan.Varies(v): // its first lane is a scalar
		b.vector(target.Transfer, 1)
		b.vector(target.Simple, l.registersOf(bytes))
	case l.laneBytes(v) != bytes && (v.Type.Kind != ir.Bool || !l.plan.Target.MaskRegisters):
		b.vector(target.Shuffle, l.registersOf(max(bytes, l.laneBytes(v))))
	}
}

// laneBytes returns the size of v's lanes once they are as narrow as its range and its uses allow.
func (l *vectorLoop) laneBytes(v *ir.Value) int {
	k := v.Accessed().Kind
	switch {
	case v.Op.Reads() || v.Op.Writes():
		return k.Size()
	case k == ir.Bool && !v.Op.IsCompare():
		return l.plan.MaskBytes(v)
	case v.Op.Lanewise() && !keepsLowBytes(v):
		bytes := l.rangeBytes(v)
		for _, arg := range v.Args {
			bytes = max(bytes, l.rangeBytes(arg))
		}
		return bytes
	case k.IsInt() && l.demand[v] > 0:
		return min(l.rangeBytes(v), l.demand[v])
	}
	return l.rangeBytes(v)
}

func (l *vectorLoop) rangeBytes(v *ir.Value) int {
	k := v.Type.Kind
	if !k.IsInt() {
		return max(k.Size(), 1)
	}
	narrowest, _ := l.plan.Ranges.Of(v).Narrowest()
	if l.plan.IsSmallCounter(v) {
		narrowest = ir.I32
	}
	return min(narrowest.Size(), k.Size())
}

func (l *vectorLoop) registers(v *ir.Value) float64 { return l.registersOf(l.laneBytes(v)) }

func (l *vectorLoop) registersOf(laneBytes int) float64 {
	return float64(1 + (l.lanes*laneBytes-1)/l.plan.Target.VectorBytes)
}

func (l *vectorLoop) latency(v *ir.Value) float64 {
	switch {
	case isFree(v):
		return 0
	case v.Op.Reads(): // its address follows from what is carried, so it is a gather
		return l.costs.Vector[target.Load].Latency + 2*l.costs.Vector[target.Transfer].Latency + float64(l.lanes)
	case !l.plan.Varies(v):
		return l.costs.Scalar[classOf(v)].Latency
	case v.Op.IsDivision() && v.Args[1].Op != ir.Const:
		return l.costs.Vector[target.FloatDivide].Latency + float64(l.instructions(v))
	}
	return l.costs.Vector[classOf(v)].Latency + float64(l.instructions(v)-1)/2
}

func (l *vectorLoop) waitsFor(v *ir.Value) bool {
	return v.Op == ir.Select || !l.plan.Uniform(v.Cond())
}
