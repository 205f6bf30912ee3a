package parallel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/loopframe"
)

// carried is some values that chunks can carry by themselves. Each list of values has all the slots of the loop.
type carried interface {
	// start changes the loop's first values to those of a chunk.
	start(r *rewriter, values []*ir.Value)
	// fold changes all, which the chunks so far have left, by what the next has.
	fold(r *rewriter, all, chunk, inits []*ir.Value)
}

// reduction is a sum or the like.
type reduction struct {
	slot recur.Slot
	op   ir.Op
}

func (c reduction) start(r *rewriter, values []*ir.Value) {
	t := values[c.slot].Type
	values[c.slot] = r.Bits(t, identityOf(c.op, t.Kind))
}

func (c reduction) fold(r *rewriter, all, chunk, _ []*ir.Value) {
	all[c.slot] = r.Do(c.op, chunk[c.slot], all[c.slot])
}

// anyOf is only ever set to one invariant, or with always is set in every iteration.
type anyOf struct {
	slot   recur.Slot
	always bool
}

func (anyOf) start(*rewriter, []*ir.Value) {}

func (c anyOf) members() []recur.Slot { return []recur.Slot{c.slot} }

func (c anyOf) wins(r *rewriter, _, chunk, inits []*ir.Value) *ir.Value {
	return r.Do(ir.Or, r.Bool(c.always), r.differ(chunk[c.slot], inits[c.slot]))
}

func (c anyOf) fold(r *rewriter, all, chunk, inits []*ir.Value) { r.replace(c, all, chunk, inits) }

// replaced is values of which one chunk's are kept whole.
type replaced interface {
	carried
	members() []recur.Slot
	// wins returns whether a chunk's replace those that the chunks before it have left.
	wins(r *rewriter, all, chunk, inits []*ir.Value) *ir.Value
}

// replace is the fold of such values. It returns whether the chunk has won.
func (r *rewriter) replace(c replaced, all, chunk, inits []*ir.Value) *ir.Value {
	wins := c.wins(r, all, chunk, inits)
	for _, k := range c.members() {
		all[k] = r.Do(ir.Select, wins, chunk[k], all[k])
	}
	return wins
}

// classify describes all that loop carries, or refuses it.
func classify(f *ir.Func, loop *ir.Value, n *nest) (all []carried) {
	if len(loop.Results) > recur.MaxCarried {
		n.refuse(loop, "a parallel loop may carry at most 64 values: split it")
	}
	a := analysisOf(f, loop)
	done := map[recur.Slot]bool{}
	take := func(k recur.Slot, found recur.Recurrence) {
		if done[k] {
			return
		}
		c := n.carriedOf(a, k, found)
		if c == nil {
			x := n.nestedExtreme(f, loop, k)
			if x == nil {
				n.refuseCarried(a.Next(k), "each iteration of a parallel loop needs "+ir.Subject+" from the one before: "+
					"only sums and the like, extremes with their index, and flags can be carried")
			}
			c = x
		}
		all, done[k] = append(all, c), true
		if x, ok := c.(*extreme); ok {
			for _, member := range x.slots {
				done[member] = true
			}
		}
	}
	for _, found := range a.Classify() {
		take(found.Key(), found)
	}
	for k := range loop.Results { // the further members of a group
		take(recur.Slot(k), nil)
	}
	return all
}

func (n *nest) refuseCarried(next *ir.Value, message string) {
	at := next.Definer()
	if !n.loop.Body().Contains(at) || !at.Pos.IsValid() {
		at = n.loop
	}
	n.refuse(at, message)
}

func (n *nest) carriedOf(a *recur.Analysis, k recur.Slot, found recur.Recurrence) carried {
	if t := a.Param(k).Type; t.IsVector() || t.Kind == ir.Ptr {
		return nil
	}
	if x, ok := found.(*recur.ArgExtreme); ok {
		return n.extremeOf(a, x)
	}
	if a.Depends[a.Next(k)]&^(1<<k) != 0 {
		return nil
	}
	switch c := found.(type) {
	case *recur.Sum:
		return reduction{k, ir.Add}
	case *recur.Reduction:
		if (c.Op == ir.FAdd || c.Op == ir.FMul) && !n.old.Fast {
			n.refuseCarried(a.Next(k), "the cores would add or multiply "+ir.Subject+" in another order, which changes its last bits: add fast to the directive")
		}
		return reduction{k, c.Op}
	case *recur.AnyOf:
		return anyOf{slot: k}
	}
	if n.uses[a.Param(k).ID] == 0 {
		return anyOf{k, true}
	}
	if x := n.indexOfExtreme(a, k); x != nil {
		return x
	}
	return nil
}

// analysisOf returns one that knows which carried values each value follows from.
func analysisOf(f *ir.Func, loop *ir.Value) *recur.Analysis {
	a := recur.New(f, loop, nil)
	for k, param := range loop.Body().Params {
		a.Depends[param] = 1 << k
	}
	for changed := true; changed; {
		changed = false
		add := func(v *ir.Value, bits uint64) {
			changed = changed || bits&^a.Depends[v] != 0
			a.Depends[v] |= bits
		}
		loop.Body().Walk(func(v *ir.Value) {
			own := a.DependsOf(v.Args...)
			switch {
			case v.IsLoop():
				own = a.LoopControl(v)
				for _, def := range slices.Concat(v.Body().Params, []*ir.Value{v.Body().Index, v.Final}) {
					if def != nil {
						add(def, a.DependsOf(recur.SourcesOf(def)...))
						add(def, own)
					}
				}
			case v.Op == ir.Map:
				v.EachUse(func(used *ir.Value) { own |= a.Depends[used] })
			}
			add(v, own)
			for _, result := range v.Results {
				add(result, own|a.DependsOf(recur.SourcesOf(result)...))
			}
		})
	}
	return a
}

func (r *rewriter) storeSlots(values []*ir.Value) []*ir.Value {
	memory := r.memory(r.field(strideField, ir.I64))
	for k, v := range values {
		r.Store(memory, r.Int(int64(k)*loopframe.SlotSize), v)
	}
	return nil
}

// merge adds what the mode Merge does, and returns the loop's results.
func (r *rewriter) merge(inits []*ir.Value) []*ir.Value {
	memory := r.memory(r.Do(ir.Mul, r.field(lengthField, ir.I64), r.field(strideField, ir.I64)))
	for i, t := range r.tables {
		r.mergeTable(i, t, memory)
	}
	return r.eachChunk(0, inits, func(at *ir.Value, before []*ir.Value) []*ir.Value {
		all, chunk := slices.Clone(before), make([]*ir.Value, len(inits))
		for k := range chunk {
			chunk[k] = r.Load(inits[k].Type, memory, r.DoInt(ir.Add, at, int64(k)*loopframe.SlotSize))
		}
		for _, c := range r.carried {
			c.fold(r, all, chunk, inits)
		}
		return all
	})
}

// eachChunk adds a scalar loop over the offsets of the chunks' memory, from that of the first.
func (r *rewriter) eachChunk(first int64, inits []*ir.Value, body func(at *ir.Value, carried []*ir.Value) []*ir.Value) []*ir.Value {
	stride := r.field(strideField, ir.I64)
	loop := r.For(r.Int(first), r.field(lengthField, ir.I64), 1, inits, func(chunk *ir.Value, carried []*ir.Value) []*ir.Value {
		return body(r.Do(ir.Mul, chunk, stride), carried)
	})
	loop.Mode = ir.Inspector
	return loop.Results
}
