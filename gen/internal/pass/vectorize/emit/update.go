package emit

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// exportUpdateInputs keeps what the updates need at hand, from the start of a vector iteration.
func (e *emitter) exportUpdateInputs() {
	u := e.plan.Updates
	for _, v := range u.Inputs {
		e.export(v)
	}
	e.exportPath(u.Region)
}

// exportPath exports the conditions of the Ifs around r.
func (e *emitter) exportPath(r *ir.Region) {
	for ; r != e.plan.Body; r = r.Parent {
		e.export(r.Owner.Cond())
	}
}

// reaching returns, after the body, the lanes that have entered r. Its path must have been exported.
func (e *emitter) reaching(r *ir.Region) *ir.Value {
	mask := e.Const(ir.Bool.Vector(e.lanes), 1)
	for ; r != e.plan.Body; r = r.Parent {
		cond := e.exported(r.Owner.Cond())
		if r == r.Owner.Regions[1] {
			cond = e.Do(ir.Not, cond)
		}
		mask = e.Do(ir.And, mask, cond)
	}
	return mask
}

// lanesAtOnce is how many lanes' updates an iteration of their loop makes.
const lanesAtOnce = 8

// update ends a vector iteration with its updates. Their inputs go by way of the frame, since a load is cheaper than an extraction.
func (e *emitter) update() {
	u, mask := e.plan.Updates, e.reaching(e.plan.Updates.Region)
	if u.Fold != nil {
		e.fold(u.Fold, mask)
		return
	}
	spills := map[*ir.Value]*ir.Value{}
	for _, old := range u.Inputs {
		v := e.exported(old)
		v = e.Convert(ir.ZExt, inMemory(v.Type.Kind), v)
		spills[old] = e.Alloca(v.Type.Size())
		e.Store(spills[old], e.Int(0), v)
	}
	counter := e.Get(e.plan.Body.Index)
	inLane := func(lane *ir.Value) {
		l := &laneUpdate{e, spills, lane, map[*ir.Value]*ir.Value{e.plan.Body.Index: e.Do(ir.Add, counter, lane)}}
		l.region(u.Region)
	}
	if mask.Is(1) {
		// Constant bounds would have it unrolled, and the spills turned into extractions.
		step := int64(min(e.lanes&-e.lanes, lanesAtOnce)) // it divides the lanes, which may be those of three registers
		loop := e.For(counter, e.DoInt(ir.Add, counter, int64(e.lanes)), step, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
			for n := range step {
				inLane(e.DoInt(ir.Add, e.Do(ir.Sub, i, counter), n))
			}
			return nil
		})
		loop.Mode, loop.Entered = ir.Short, true
		return
	}
	e.Loop([]*ir.Value{e.Op(ir.MaskBits, ir.I64.Scalar(), mask)}, func(left []*ir.Value) []*ir.Value {
		e.Exit(e.DoInt(ir.Eq, left[0], 0), left...)
		inLane(e.Do(ir.Ctz, left[0]))
		return []*ir.Value{e.Do(ir.And, left[0], e.DoInt(ir.Sub, left[0], 1))}
	}).Mode = ir.Short
}

// laneUpdate makes the updates of one lane.
type laneUpdate struct {
	e      *emitter
	spills map[*ir.Value]*ir.Value
	lane   *ir.Value
	values map[*ir.Value]*ir.Value // of the updates' own operations
}

func (l *laneUpdate) value(old *ir.Value) *ir.Value {
	e := l.e
	switch {
	case l.values[old] != nil:
		return l.values[old]
	case old.Type.Kind == ir.Ptr:
		return e.Get(old.Root())
	case l.spills[old] != nil:
		return e.Load(old.Type, l.spills[old], e.DoInt(ir.Mul, l.lane, int64(old.Type.Size())))
	case e.plan.Invariant[old] || !e.plan.Body.Contains(old):
		return e.Get(old)
	}
	return l.compute(old)
}

// compute adds an operation. Every check of the vector iteration has passed, so being here makes it safe.
func (l *laneUpdate) compute(old *ir.Value) *ir.Value {
	args := make([]*ir.Value, len(old.Args))
	for i, arg := range old.Args {
		args[i] = l.value(arg)
	}
	return l.e.Guarded(l.e.Here(), func() *ir.Value { return l.e.Like(old, old.Type, args...) })
}

func (l *laneUpdate) region(r *ir.Region) {
	p := l.e.plan
	for _, v := range r.Ops {
		switch {
		case p.BranchesUpdates(v):
			l.branch(v)
		case p.IsUpdate(v) && !v.Op.IsCheck() && v.Op != ir.Span:
			l.values[v] = l.compute(v)
		}
	}
}

func (l *laneUpdate) branch(v *ir.Value) {
	p := l.e.plan
	arm := func(r *ir.Region) func() []*ir.Value {
		return func() (outs []*ir.Value) {
			l.region(r)
			for k, result := range v.Results {
				if p.IsUpdate(result) {
					outs = append(outs, l.value(r.Out[k]))
				}
			}
			return outs
		}
	}
	outs := l.e.If(l.value(v.Cond()), arm(v.Regions[0]), arm(v.Regions[1]))
	for _, result := range v.Results {
		if p.IsUpdate(result) {
			l.values[result], outs = outs[0], outs[1:]
		}
	}
}

// fold combines the lanes of each element, and updates those elements that a lane of mask belongs to.
func (e *emitter) fold(f *plan.Fold, mask *ir.Value) {
	op, group := f.Op, int(min(f.Pattern.Period, int64(e.lanes)))
	switch op {
	case ir.Sub:
		op = ir.Add
	case ir.AndNot:
		op = ir.Or
	}
	terms := e.exported(f.Term)
	totals, touched := e.packBits(f, op, terms, mask)
	if totals == nil {
		if f.Shift != nil {
			terms = e.Do(ir.Shl, terms, e.ofCounter(f.Shift.Args[1]))
		}
		totals = e.foldGroups(op, group, e.Do(ir.Select, mask, terms, e.Bits(terms.Type, ir.Identity(op, terms.Type.Kind))))
		touched = e.foldGroups(ir.Or, group, mask)
	}
	ptr, offset := e.Get(f.Store.Ptr().Root()), e.inFirstLane(f.Store.Args[1])
	e.Op(ir.StoreMasked, ir.Type{}, ptr, offset, e.Do(f.Op, e.Load(totals.Type, ptr, offset), totals), touched)
}

// foldGroups combines each run of so many lanes.
func (e *emitter) foldGroups(op ir.Op, group int, v *ir.Value) *ir.Value {
	for ; group > 1; group /= 2 {
		half := v.Type.Lanes / 2
		v = e.Do(op, e.Shuffle(ir.Picks(half, 0, 2), v), e.Shuffle(ir.Picks(half, 1, 2), v))
	}
	return v
}

// packBits is the heart of fold if each lane of a group has another bit of its element, and otherwise returns nil.
func (e *emitter) packBits(f *plan.Fold, op ir.Op, terms, mask *ir.Value) (totals, touched *ir.Value) {
	t, set := terms.Type, mask
	var own *ir.Value // each lane's bit
	switch {
	case op != ir.Or && op != ir.Xor && op != ir.Add || int64(t.Kind.Bits()) != f.Pattern.Period || e.lanes < t.Kind.Bits():
		return nil, nil
	case f.Shift != nil:
		own, set = e.Do(ir.Shl, e.Const(t, 1), e.ofCounter(f.Shift.Args[1])), e.Do(ir.And, mask, e.DoInt(ir.Ne, terms, 0))
	case e.plan.IsOfCounter(f.Term):
		own = e.ofCounter(f.Term)
	}
	if own == nil || own.Op != ir.Const {
		return nil, nil
	}
	picks := slices.Repeat([]uint64{ir.Zero}, e.lanes)
	for lane, bit := range own.Table {
		if bits.OnesCount64(bit) == 1 {
			picks[lane&-t.Kind.Bits()+bits.TrailingZeros64(bit)] = uint64(lane)
		}
	}
	if slices.Contains(picks, ir.Zero) {
		return nil, nil
	}
	pack := func(m *ir.Value) *ir.Value {
		word := e.Convert(ir.Trunc, ir.IntKind(e.lanes), e.Op(ir.MaskBits, ir.I64.Scalar(), e.Shuffle(picks, m)))
		return e.Op(ir.Bitcast, t.Kind.Vector(e.lanes/t.Kind.Bits()), e.Splat(word, 1))
	}
	return pack(set), e.DoInt(ir.Ne, pack(mask), 0)
}

// ofCounter computes the lanes of a pure function of the counter again, since the first ones may lie in a branch.
func (e *emitter) ofCounter(old *ir.Value) *ir.Value {
	e.recompute(old)
	return e.vector(old)
}

// inFirstLane is ofCounter for lane 0 of an offset that is a plan.Pattern.
func (e *emitter) inFirstLane(offset *ir.Value) *ir.Value {
	e.recompute(offset)
	return affine.Decompose(offset).Build(e.Builder, offset.Type, e.Get)
}

func (e *emitter) recompute(old *ir.Value) {
	for _, v := range e.plan.InOrder(old) {
		e.widen(v)
	}
}
