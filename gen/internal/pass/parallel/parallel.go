// Package parallel prepares a loop with //lanes:parallel for the cores. The loop keeps one body, and a frame says
// what a call is to do with it: run it whole, describe the memory that it touches, run a chunk, or merge the chunks.
//
//	if mode is not Whole { weigh, describe, or take the chunk's bounds and start from identities }
//	the loop, within those bounds
//	if mode is Chunk { store what it carried } else if mode is Merge { fold that in order }
//
// The runtime decides whether the iterations are independent. This pass refuses only a loop for which it never could.
package parallel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/internal/loopframe"
)

// Run returns f with its parallel loop prepared, if it has one.
func Run(f *ir.Func) *ir.Func {
	if f.Spread == nil {
		return f
	}
	loop := findLoop(f)
	if loop == nil { // it makes no iteration
		return f
	}
	r := newRewriter(f, loop)
	r.Func.Spread = r.describeSpread()
	r.frame = r.Op(ir.Span, ir.Ptr.Scalar(), r.Get(f.Body.Params[0]), r.Int(0), r.Int(FrameSize))
	r.mode = r.field(modeField, ir.I64)
	r.Visit = r.visit
	prepared := r.Run(f)
	for _, access := range r.apart() {
		prepared.Spread.Apart = append(prepared.Spread.Apart, ir.Use{Pos: access.Pos, Param: slices.Index(f.Body.Params, access.Args[0].Root())})
	}
	return simplify.Run(prepared)
}

// rewriter copies the function around a parallel loop.
type rewriter struct {
	*nest
	*ir.Copier
	carried []carried
	tables  []*table
	known   *evaluator

	listedLevels map[*ir.Value]source // by root

	frame, mode *ir.Value
	bounds      [][2]*ir.Value // for each loop of the range, the iterations to skip and the number at which to stop
}

func newRewriter(f *ir.Func, loop *ir.Value) *rewriter {
	n := analyze(f, loop)
	r := &rewriter{nest: n, Copier: simplify.NewCopier(f), carried: classify(f, loop, n), tables: n.findTables(), listedLevels: map[*ir.Value]source{}}
	n.refuseDependences(r.tables)
	r.known = newEvaluator(n, r.Copier)
	return r
}

func (r *rewriter) describeSpread() *ir.Spread {
	s := &ir.Spread{Slots: len(r.loop.Results), Tables: len(r.tables)}
	r.loop.Has(func(v *ir.Value) bool {
		if slices.Contains(r.levels, v) {
			s.Loops = append(s.Loops, v.Pos)
		} else if v.OnCores {
			s.Inside = append(s.Inside, v.Pos)
		}
		s.Rounds = s.Rounds || r.old.Fast && v.Type.Kind.IsFloat()
		return false
	})
	return s
}

// apart returns the accesses that are made outside the loop's iterations.
func (r *rewriter) apart() []*ir.Value {
	accesses := slices.Clone(r.evaluated)
	r.old.Body.Walk(func(v *ir.Value) {
		if isAccess(v) && !r.loop.Body().Contains(v) && !isCautious(v, r.old.Body) {
			accesses = append(accesses, v)
		}
	})
	return accesses
}

func (r *rewriter) visit(old *ir.Value) {
	switch t := r.tableOf(old); {
	case old == r.loop:
		r.rewriteLoop()
	case slices.Contains(r.levels, old):
		r.SetLoop(old, r.boundedLoop(old, r.GetAll(old.Carried())))
	case t != nil:
		r.redirect(t, old)
	case r.late[old] == nil:
		r.copy(old)
	case r.late[old][0] == old:
		r.copyLate(r.late[old])
	}
}

func (r *rewriter) copy(old *ir.Value) {
	r.Copy(old)
	if old.OnCores {
		r.Current().Ops[len(r.Current().Ops)-1].OnCores = false
	}
}

// copyLate copies the rest of a region after the loop, for the last call alone. Other calls give zeros.
func (r *rewriter) copyLate(ops []*ir.Value) {
	outs := slices.DeleteFunc(slices.Clone(ops[0].Region.Out), func(v *ir.Value) bool { return !slices.Contains(ops, v.Definer()) })
	r.Guards = nil
	r.SetAll(outs, r.If(r.isLastCall(), func() []*ir.Value {
		r.Visit = r.copy
		r.VisitAll(ops)
		r.Visit = r.visit
		return r.GetAll(outs)
	}, func() (zeros []*ir.Value) {
		for _, v := range outs {
			zeros = append(zeros, r.Const(v.Type, 0))
		}
		return zeros
	}))
}

func (r *rewriter) is(mode loopframe.Mode) *ir.Value { return r.DoInt(ir.Eq, r.mode, int64(mode)) }

// isLastCall returns, after the loop, whether its results are those of the whole loop.
func (r *rewriter) isLastCall() *ir.Value {
	wasShort := r.Do(ir.And, r.is(loopframe.Probe), r.DoInt(ir.Eq, r.field(workField, ir.I64), 0))
	return r.Do(ir.Or, wasShort, r.Do(ir.Or, r.is(loopframe.Whole), r.is(loopframe.Merge)))
}

func (r *rewriter) rewriteLoop() {
	pos := r.Pos
	r.Pos = 0 // what is added stands for no line of the source
	inits := r.GetAll(r.loop.Carried())
	runsWhole := r.Do(ir.Or, r.is(loopframe.Whole), r.probe())
	state := r.If(runsWhole, func() []*ir.Value { return r.wholeState(inits) }, func() []*ir.Value {
		r.Rarely(r.is(loopframe.Describe), r.describe, nil)
		return r.chunkState(inits)
	})
	starts := r.takeState(state)

	r.Pos = pos
	results := r.boundedLoop(r.loop, starts).Results
	r.Pos = 0
	r.SetAll(r.loop.Results, r.If(runsWhole, func() []*ir.Value { return results }, func() []*ir.Value {
		r.If(r.is(loopframe.Chunk), func() []*ir.Value { return r.storeSlots(results) }, nil)
		return r.If(r.is(loopframe.Merge), func() []*ir.Value { return r.merge(inits) }, func() []*ir.Value { return inits })
	}))
	r.Set(r.loop.Final, r.Do(ir.MaxS, r.Get(r.loop.Start()), r.Get(r.loop.End())))
	r.Pos = pos
}

// probe returns whether this is a probe that finds the loop short. It tells the runtime of a long one.
func (r *rewriter) probe() *ir.Value {
	work, unsure := r.known.work()
	r.Func.Spread.Unsure = unsure
	isLong := r.Do(ir.FLt, r.field(limitField, ir.F64), work)
	r.setField(workField, r.Do(ir.Select, isLong, work, r.Float(work.Type, 0)))
	return r.Do(ir.AndNot, r.is(loopframe.Probe), isLong)
}

// The state in front of the loop is its bounds, where each table is, and the carried values.

func (r *rewriter) wholeState(inits []*ir.Value) (state []*ir.Value) {
	for range r.levels {
		state = append(state, r.Int(0), r.Int(everything))
	}
	for range r.tables {
		state = append(state, r.Int(0), r.Int(0), r.Int(0))
	}
	return append(state, inits...)
}

// chunkState has no iterations unless the mode is Chunk.
func (r *rewriter) chunkState(inits []*ir.Value) (state []*ir.Value) {
	for level := range int64(len(r.levels)) {
		end := r.Do(ir.Select, r.is(loopframe.Chunk), r.field(endField+8*level, ir.I64), r.Int(0))
		state = append(state, r.field(firstField+8*level, ir.I64), end)
	}
	for i := range r.tables {
		state = append(state, r.If(r.is(loopframe.Chunk), func() []*ir.Value { return r.placeOf(i) }, func() []*ir.Value {
			return []*ir.Value{r.Int(0), r.Int(0), r.Int(0)}
		})...)
	}
	starts := slices.Clone(inits)
	for _, c := range r.carried {
		c.start(r, starts)
	}
	return append(state, starts...)
}

func (r *rewriter) takeState(state []*ir.Value) (starts []*ir.Value) {
	for range r.levels {
		r.bounds, state = append(r.bounds, [2]*ir.Value(state)), state[2:]
	}
	for _, t := range r.tables {
		t.place, t.memory, state = state[:3], r.field(memoryField, ir.Ptr), state[3:]
	}
	return state
}

// everything is the number at which a whole loop stops.
const everything = -1

// boundedLoop copies a loop of the range. Its bounds lie within the old ones, so all that was proved from those still holds.
func (r *rewriter) boundedLoop(old *ir.Value, inits []*ir.Value) *ir.Value {
	bounds, start, end := r.bounds[slices.Index(r.levels, old)], r.Get(old.Start()), r.Get(old.End())
	stop := r.Do(ir.Select, r.DoInt(ir.Eq, bounds[1], everything), end, r.Do(ir.Add, start, bounds[1]))
	loop := r.CopyFor(old, r.Do(ir.MaxS, start, r.Do(ir.Add, start, bounds[0])), r.Do(ir.MinS, end, stop), inits)
	loop.OnCores = false
	return loop
}
