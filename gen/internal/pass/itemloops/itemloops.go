package itemloops

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// maxRecomputed is the most operations that are repeated to spare a value's store and load.
const maxRecomputed = 24

// Run removes the work-item operations of a kernel, and completes its ir.Kernel.
// It leaves a plain function as it is, and refuses by panicking with an *ir.Error.
func Run(f *ir.Func) *ir.Func {
	if f.Kernel == nil {
		return f
	}
	if err := Verify(f); err != nil {
		panic(err)
	}
	if f.Body.Has(func(v *ir.Value) bool { return v.Mode == ir.Marked || v.Type.IsVector() }) {
		return overItems(f, ir.Plain)
	}
	var box *ir.Func
	if turned := interchange(f); turned != nil {
		turned = lift(turned)
		// Simplifying may have hidden what proved that whole sub-groups meet.
		if meeting, _ := analyzeSubGroups(turned, f.Kernel.Tiles).firstDivergence(turned, ir.SubGroup); meeting == nil {
			box = overItems(turned, ir.Items)
		}
	}
	// Scratch memory has room for the items of a group, and not for those of a chunk.
	if box == nil || !f.Kernel.Groups && box.Kernel.ScratchBytes > 0 {
		box = overItems(f, ir.Items)
	}
	if tile, ok := likelyTile(f); ok {
		return specialize(box, tile)
	}
	return box
}

// overItems returns the function that runs f for a box, in loops of the given mode.
func overItems(f *ir.Func, mode ir.LoopMode) *ir.Func {
	s := &splitter{
		Copier: simplify.NewCopier(f), old: f, varying: findVarying(f), unmet: f.Uses(), mode: mode, hasSync: f.Body.Has(isSync),
		outer: map[*ir.Value]bool{}, recompute: map[*ir.Value]int{},
		slots: map[*ir.Value]int64{}, successor: map[*ir.Value]*ir.Value{}, offered: map[*ir.Value]int64{}, tenant: map[int64]*ir.Value{},
	}
	if kernel := s.Func.Kernel; kernel.Arenas != ir.NoArena && (s.mode == ir.Items || s.hasSync) {
		kernel.Arenas = ir.ArenaPerItem
	}
	s.Visit = s.copyOp
	s.setOuter(f.Body.Params...)
	s.zeroLocalMemory(f)
	s.sequence(f.Body.Ops)
	s.flush(nil)
	return s.Func
}

type splitter struct {
	*ir.Copier
	old     *ir.Func
	sub     *oneSubGroup // the items that it runs, if they are not the whole box
	varying Varying
	mode    ir.LoopMode // of the loops over items
	hasSync bool        // the kernel has a barrier or a collective
	unmet   []int       // by ID, the uses that are not emitted yet

	// Where an old value is found outside its own segment.
	outer     map[*ir.Value]bool  // in the Copier
	recompute map[*ir.Value]int   // nowhere: it costs so many operations
	slots     map[*ir.Value]int64 // in an array at this offset of scratch memory

	successor map[*ir.Value]*ir.Value // a loop's parameter, by the value that it takes next
	offered   map[*ir.Value]int64     // the array of a shuffle's operands
	tenant    map[int64]*ir.Value     // the result of a branch that has taken over an array
	ownSlots  int64                   // the arrays from here on have an element for each item that s runs, and the others for each of the box

	pending []*ir.Value // the current segment
	item    *item       // while a segment is emitted
}

func (s *splitter) setOuter(values ...*ir.Value) {
	for _, v := range values {
		s.outer[v] = true
	}
}

// meets reports whether v is a barrier or a collective of just the items that s runs.
func (s *splitter) meets(v *ir.Value) bool {
	return isSync(v) && (scopeOf(v) == ir.SubGroup) == (s.sub != nil)
}

// endsSegment reports whether all items must come to v before any goes past it.
func (s *splitter) endsSegment(v *ir.Value) bool { return s.meets(v) || s.storesToSharedArray(v) }

// sequence emits operations that all items run. It may leave a segment pending.
func (s *splitter) sequence(ops []*ir.Value) {
	for i, v := range ops {
		s.Pos = v.Pos
		switch {
		case v.Op == ir.Barrier && s.meets(v):
			s.flush(nil)
		case s.meets(v):
			s.collective(v)
		case v.Op == ir.Exit:
			s.exit(v)
		case v.Op == ir.Alloca && s.sharesArray(v, ops[i:]):
			s.once(v)
		case v.Has(s.storesToSharedArray) && s.isUniform(v) && usesOnly(v, s.becomesOuter):
			s.updateSharedArrays(v)
		case v.Op == ir.If && v.Has(s.endsSegment):
			s.branch(v)
		case v.Has(s.endsSegment):
			s.loop(v)
		case s.runsOnce(v):
			s.once(v)
		case s.hasSync && s.isShared(v) && slices.ContainsFunc(v.Defs(), isPointer): // a pointer cannot be kept in scratch memory
			s.flush(nil)
			s.once(v)
		case s.standsAlone(v):
			s.flush(nil)
			s.pending = append(s.pending, v)
			s.flush(nil)
		case !s.recomputable(v):
			s.pending = append(s.pending, v)
		case !s.varying[v]:
			s.takeFromFirstItem(v)
		}
	}
}

func (s *splitter) once(v *ir.Value) {
	s.VisitUnder([]*ir.Value{v})
	s.setOuter(v.Defs()...)
}

// isShared reports whether v can be done once for the group.
func (s *splitter) isShared(v *ir.Value) bool {
	return usesOnly(v, func(used *ir.Value) bool { return s.outer[used] }) && s.isUniform(v)
}

// usesOnly reports whether all that v takes from outside itself passes a test.
func usesOnly(v *ir.Value, test func(*ir.Value) bool) bool {
	passes := true
	v.EachUse(func(used *ir.Value) { passes = passes && (used.Region.Depth > v.Region.Depth || test(used)) })
	return passes
}

// isUniform reports whether all items do the same at v, given the same operands, and do nothing that needs each of them.
func (s *splitter) isUniform(v *ir.Value) bool {
	return !v.Has(func(op *ir.Value) bool {
		return s.varying[op] || isSync(op) || op.Op == ir.Alloca || op.Op.Writes() && !s.storesToSharedArray(op)
	})
}

// runsOnce reports whether v can be done once for the group, ahead of the pending segment.
func (s *splitter) runsOnce(v *ir.Value) bool {
	return s.isShared(v) && !slices.ContainsFunc(ir.OuterGuards([]*ir.Value{v}), s.isPending) &&
		!v.Has(func(op *ir.Value) bool { return op.Op.Reads() && s.pendingClobbers(op.Args[0]) })
}

// isPending reports whether a guard rests on the pending segment.
func (s *splitter) isPending(g ir.Guard) bool {
	return slices.ContainsFunc(s.pending, func(v *ir.Value) bool { return v == g.At || g.All && v.Has(ir.Check.Is) })
}

func (s *splitter) pendingClobbers(ptr *ir.Value) bool {
	return slices.ContainsFunc(s.pending, func(v *ir.Value) bool {
		return v.Has(func(op *ir.Value) bool { return alias.Clobbers(op, ptr) })
	})
}

func (s *splitter) recomputable(v *ir.Value) bool {
	cost := 1
	for _, arg := range v.Args {
		if s.recompute[arg] == 0 && !s.outer[arg] {
			return false
		}
		cost += s.recompute[arg]
	}
	if !v.IsPure() || cost > maxRecomputed || v.Type.IsVector() || v.Type.Kind.IsFloat() {
		return false
	}
	s.recompute[v] = cost
	return true
}

// uniformOf returns the copies of those values whose partners do not vary.
func (s *splitter) uniformOf(partners, values []*ir.Value) []*ir.Value {
	var copies []*ir.Value
	for k, partner := range partners {
		if !s.varying[partner] {
			copies = append(copies, s.Get(values[k]))
		}
	}
	return copies
}

// bindUniform undoes uniformOf.
func (s *splitter) bindUniform(old, copies []*ir.Value) {
	for _, v := range old {
		if !s.varying[v] {
			s.Set(v, copies[0])
			s.outer[v], copies = true, copies[1:]
		}
	}
}

// movesTo returns the moves of values into the arrays of their varying partners.
func (s *splitter) movesTo(partners, values []*ir.Value) []move {
	var moves []move
	for k, partner := range partners {
		if s.varying[partner] {
			moves = append(moves, move{values[k], s.slotOf(partner)})
		}
	}
	return moves
}

// finish emits a region that ends by handing its outputs to partners, and returns the uniform ones.
func (s *splitter) finish(r *ir.Region, partners []*ir.Value) []*ir.Value {
	s.sequence(r.Ops)
	s.flush(s.movesTo(partners, r.Out))
	return s.uniformOf(partners, r.Out)
}

func (s *splitter) branch(old *ir.Value) {
	s.flush(nil)
	tenants := s.coalesce(old)
	arm := func(r *ir.Region) func() []*ir.Value {
		return func() []*ir.Value {
			if r == old.Regions[0] { // the other arm's uses do not come after this one
				s.countUses(old.Regions[1], -1)
				defer s.countUses(old.Regions[1], 1)
			}
			defer func(mode ir.LoopMode) { s.mode = mode }(s.mode)
			if r.Role == ir.Cold && !r.Has(isSync) {
				s.mode = ir.Plain
			}
			return s.finish(r, old.Results)
		}
	}
	s.bindUniform(old.Results, s.If(s.Get(old.Cond()), arm(old.Regions[0]), arm(old.Regions[1])))
	maps.Copy(s.tenant, tenants)
}

func (s *splitter) loop(old *ir.Value) {
	params := old.Body().Params
	s.flush(s.movesTo(params, old.Args))
	for k, param := range params {
		if s.varying[param] {
			s.slots[old.Results[k]], s.successor[old.Body().Out[k]] = s.slots[param], param
		}
	}
	if old.Mode == ir.Marked {
		panic(ir.Errorf(old.Pos, "a marked loop cannot hold a barrier or a collective; remove the mark"))
	}
	if old.Op == ir.For {
		s.setOuter(old.Body().Index, old.Final)
	}
	loop := s.Rebuild(old, s.uniformOf(params, old.Args), func(carried []*ir.Value) []*ir.Value {
		s.bindUniform(params, carried)
		return s.finish(old.Body(), params)
	})
	if loop.Mode == ir.Bulk { // a copy into a shared array, which now holds loops over items
		loop.Mode = ir.Plain
	}
	s.bindUniform(old.Results, loop.Results)
}

func (s *splitter) exit(old *ir.Value) {
	s.flush(nil)
	cond, params := s.Get(old.Cond()), old.Region.Params
	s.If(cond, func() []*ir.Value {
		s.flush(s.movesTo(params, old.Args))
		return nil
	}, nil)
	s.Exit(cond, s.uniformOf(params, old.Args)...)
}
