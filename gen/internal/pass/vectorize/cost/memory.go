package cost

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
	"github.com/lanes/lanes/internal/isa"
)

// access prices a load or a store by its form.
func (l *vectorLoop) access(b *bill, a *plan.Access, masked bool) {
	n, lanes, form := l.registersOf(int(a.Size)), float64(l.lanes), l.plan.FormOf(a, masked)
	masked = masked && (!l.plan.Speculative[a.Value] || !a.IsAffine() && a.Window == nil)
	if a.Op == ir.Store {
		l.resize(b, a.Args[2], int(a.Size))
	}
	switch form {
	case plan.OneAddress:
		b.scalar(memoryClass(a), 1)
		if a.Op == ir.Store {
			b.vector(target.Transfer, 2)
		}
	case plan.Contiguous:
		l.whole(b, a, n, masked)
	case plan.Fields:
		l.fields(b, a, n, masked)
	case plan.InTable:
		l.lookUp(b, a, n)
	case plan.Expanded:
		reach := math.Ceil(float64(a.Cursor.Reach(l.lanes)) / lanes)
		b.vector(target.Load, reach)
		b.vector(target.Shuffle, 2*reach-1)
		b.scalar(target.Branch, 1)
	case plan.Appended:
		share := float64(1+slices.Max(l.plan.Appends.Places)) / float64(len(l.plan.Appends.Stores))
		own := l.newBill()
		own.vector(target.Shuffle, 4*n) // to interleave values and masks
		l.compress(&own, a, n)
		if !l.plan.Target.MaskedTails { // it has no buffer, so it must take care not to store too much
			own.vector(target.Store, 2*n)
			own.scalar(target.Simple, 6*n)
		}
		b.add(own, share)
	case plan.Compressed:
		l.compress(b, a, n)
	case plan.Indirect:
		b.scalar(target.Load, 1.5*lanes)
		b.scalar(target.Branch, lanes)
		b.vector(target.Shuffle, lanes/2)
	case plan.Indexed:
		l.indexed(b, a, masked)
	case plan.EachLane:
		b.scalar(memoryClass(a), lanes)
		b.scalar(target.Load, lanes) // of a pointer that found no register
		b.scalar(target.Branch, lanes)
		b.vector(target.Transfer, 2*lanes)
	default: // one vector and a shuffle
		l.whole(b, a, n, masked)
		if !l.plan.Descends {
			b.vector(target.Shuffle, n)
		}
	}
}

// lookUp prices so many registers of look-ups. A third of their instructions are shuffles, which take a turn for each register of a table.
func (l *vectorLoop) lookUp(b *bill, a *plan.Access, registers float64) {
	t, k := a.Table, a.Type.Kind
	if t.InPlanes {
		k = ir.I8
	}
	shuffles := math.Ceil(float64(t.Instructions) / 3)
	turns := math.Ceil(float64(min(t.Entries, l.plan.Target.Tables.Part(k))*k.Size()) / float64(l.plan.Target.VectorBytes))
	b.vector(target.Shuffle, registers*shuffles*turns)
	b.vector(target.Simple, registers*(float64(t.Instructions)-shuffles))
	if !t.Held && t.Constant == nil {
		b.vector(target.Load, shuffles*turns)
	}
}

func memoryClass(a *plan.Access) target.Class {
	if a.Op.Writes() {
		return target.Store
	}
	return target.Load
}

// whole prices loading or storing so many registers.
func (l *vectorLoop) whole(b *bill, a *plan.Access, registers float64, masked bool) {
	narrowest, lanes := l.costs.MaskedAccessBytes, float64(min(l.lanes, l.plan.Target.VectorBytes/int(a.Size)))
	all := math.Pow(l.active, lanes)
	some := 1 - all - math.Pow(1-l.active, lanes) // the share of registers that are partly active
	hasInstruction := narrowest > 0 && int(a.Size) >= narrowest
	switch {
	case !masked:
		b.vector(memoryClass(a), registers)
	case a.Op == ir.Store && l.plan.Target.MaskedTails:
		b.vector(target.MaskedStore, registers)
	case a.Op == ir.Store || !hasInstruction: // behind a test for all and for none
		b.vector(target.Transfer, registers)
		b.scalar(target.Branch, 2*registers)
		b.vector(memoryClass(a), all*registers)
		if hasInstruction {
			b.vector(target.MaskedStore, some*registers)
			break
		}
		// A loop goes over the active lanes, by way of the frame.
		const perLane, loopExit = 4, 8
		b.scalar(target.Simple, perLane*some*l.active*float64(l.lanes))
		b.scalar(memoryClass(a), some*l.active*float64(l.lanes))
		b.apart += loopExit * some * registers * min(1, 4*l.active)
	default:
		b.vector(target.Load, registers)
		b.vector(target.Simple, registers)
	}
}

// fields prices one field's share of moving whole elements, and the shuffles for it.
func (l *vectorLoop) fields(b *bill, a *plan.Access, registers float64, masked bool) {
	width := float64(max(a.Stride/a.Size, int64(len(a.Fields))))
	sharing := float64(len(a.Fields))
	if a.Op == ir.Load {
		sharing = float64(min(len(l.plan.Neighbours(a)), int(width)))
	}
	l.whole(b, a, registers*width/sharing, masked || a.Op == ir.Store && sharing < width)
	b.vector(target.Shuffle, registers*width*0.75)
}

func (l *vectorLoop) compress(b *bill, a *plan.Access, registers float64) {
	if !l.costs.Compresses(a.Size) { // a look-up for each 8 lanes
		registers = max(registers, float64(l.lanes)/8)
	}
	b.vector(target.Transfer, registers)
	b.vector(target.Shuffle, 2*registers)
	b.vector(target.Store, 2*registers)
	b.scalar(target.Simple, 3*registers)
}

// indexed prices a gather or a scatter. Even where there is an instruction, each lane is an access of its own.
func (l *vectorLoop) indexed(b *bill, a *plan.Access, masked bool) {
	lanes := float64(l.lanes)
	b.vector(memoryClass(a), lanes)
	b.vector(target.Simple, l.registersOf(ir.I32.Size())*float64(len(a.VaryingPart.Terms)))
	moves := 1.0 // of the element
	if !a.IsAffine() {
		moves++ // and of its index
	}
	switch {
	case a.Op == ir.Load && a.Size >= 4 && l.plan.Target.Features.Has(isa.FastGather):
		moves = 0.75
	case a.Op == ir.Load: // some go by loads and blends, which need no shuffle unit
		moves *= 0.55
	case l.plan.Target.MaskedTails && a.Size >= 4:
		moves = 3 // what AMD's cores take for the instruction
	}
	b.vector(target.Transfer, moves*lanes)
	if masked {
		b.scalar(target.Simple, lanes)
		b.scalar(target.Branch, lanes)
		b.apart += lanes / 2
	}
}

// isScalarTest reports whether cond is a check that is not made on vectors.
func (l *vectorLoop) isScalarTest(cond *ir.Value) bool {
	return l.isIndirectTest(cond) || l.plan.TableCheckedBy(cond) != nil || l.plan.CursorCheckedBy(cond) != nil
}

// isIndirectTest reports whether cond is the check of an index that stays scalar, which its load pays for.
func (l *vectorLoop) isIndirectTest(cond *ir.Value) bool {
	return slices.ContainsFunc(l.plan.Accesses, func(a *plan.Access) bool { return a.Indirect != nil && a.Indirect.Check.Args[0] == cond })
}

// repeatLoads prices the loads that a speculative pass makes, and the real one makes again after a store.
func (l *vectorLoop) repeatLoads(b *bill) {
	if !l.plan.Speculates() || !l.plan.Body.Has(ir.Store.Is) {
		return
	}
	again := l.newBill()
	for _, a := range l.plan.Accesses {
		if a.Op == ir.Load && l.plan.IsEarly(a.Value) && !l.plan.Invariant[a.Value] {
			l.access(&again, a, a.Region != l.plan.Body)
		}
	}
	b.add(again, 0.5) // those in front of the first store are shared
	l.plan.Body.Walk(func(v *ir.Value) {
		if v.IsLoop() && l.plan.IsEarly(v) && v.Region.Loop() == l.plan.Body {
			b.apart += l.innerLoop(v, true)
		}
	})
}

// A load takes its bytes from a recent store if it lies within that store. If it straddles two, it waits until they are in the cache.
const (
	forwardCycles = 10
	stallCycles   = 18
	// inFlight is about how many iterations' stores have not reached the cache.
	inFlight = 4
)

// throughMemory returns the cycles that a vector iteration takes at least, since it loads what one just before it stored.
func (l *vectorLoop) throughMemory() (cycles float64) {
	for _, store := range l.plan.Accesses {
		if store.Op != ir.Store || !store.IsAffine() || store.Stride == 0 {
			continue
		}
		for _, load := range l.plan.Accesses {
			bytes, known := store.Distance(load.Access)
			behind := bytes / store.Stride // iterations
			if load.Op != ir.Load || !known || bytes%store.Stride != 0 || behind <= 0 || behind > int64(inFlight*l.lanes) {
				continue
			}
			wait := float64(stallCycles)
			if behind%int64(min(l.lanes, l.plan.Target.VectorBytes/int(store.Size))) == 0 {
				wait = forwardCycles
			}
			cycles = max(cycles, (wait+l.pathCycles(load.Value, store.Value))/float64(max(behind/int64(l.lanes), 1)))
		}
	}
	return cycles
}

// pathCycles returns the latency from one value of the body to another, or 0 if the second does not follow from the first.
func (l *vectorLoop) pathCycles(from, to *ir.Value) float64 {
	ready := map[*ir.Value]float64{from: 0}
	advance(l.plan.Body, l, ready)
	return ready[to]
}
