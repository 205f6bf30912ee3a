package parallel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/deps"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/loopframe"
)

// describe adds what the mode Describe does.
func (r *rewriter) describe() []*ir.Value {
	r.known = newEvaluator(r.nest, r.Copier)
	for level, loop := range r.levels {
		r.setField(countsField+8*int64(level), r.known.iterations(loop))
	}
	length := r.Int(0)
	if slices.ContainsFunc(r.accesses, func(v *ir.Value) bool { return v.Op.Writes() }) {
		length = r.listAll(length)
	}
	for i, t := range r.tables {
		r.describeTable(i, t)
	}
	r.setField(lengthField, length)
	return nil
}

// listAll lists each access, and then the loads that this has rested on, until there are no more.
func (r *rewriter) listAll(length *ir.Value) *ir.Value {
	steering := r.steering()
	for _, access := range r.accesses {
		use := loopframe.Read
		switch t := r.tableOf(access); {
		case t != nil && access.Op == ir.Load, slices.Contains(steering, access), r.isCovered(access), r.isCopy(access):
			continue
		case t != nil:
			use = loopframe.Update + loopframe.Use(slices.Index(r.tables, t))
		case access.Op.Writes():
			use = loopframe.Write
		}
		length = r.listEach(access, use, length)
	}
	for i := 0; ; i++ {
		for _, load := range r.known.loaded {
			if !slices.Contains(steering, load) {
				steering = append(steering, load)
			}
		}
		if i == len(steering) {
			return length
		}
		length = r.listEach(steering[i], loopframe.Steer, length)
	}
}

// steering returns the loads that the loop's bounds, the Touches or a merge are likely to rest on.
func (r *rewriter) steering() (loads []*ir.Value) {
	headers := deps.Headers(r.loop.Body())
	for _, access := range r.accesses {
		if !r.loop.Body().Contains(access) || headers[access] && !r.isCopy(access) {
			loads = append(loads, access)
		}
	}
	for _, c := range r.carried {
		if x, ok := c.(*indexOfExtreme); ok {
			loads = append(loads, x.candidate)
		}
	}
	return loads
}

// isCopy reports whether an access is in the cautious copy of an inner loop. While no header changes, that touches what the loop beside it does.
func (r *rewriter) isCopy(access *ir.Value) bool {
	return len(r.tables) == 0 && r.loop.Body().Contains(access) && isCautious(access, r.loop.Body())
}

// isCautious reports whether v lies, within a region, in the copy of a loop that runs if a store may reach a header.
func isCautious(v *ir.Value, within *ir.Region) bool {
	for in := v.Region; in != within; in = in.Parent {
		if in.Role == ir.Cold && in.Owner.Cond().ComparesAddresses() {
			return true
		}
	}
	return false
}

// branchesOf returns those around an access that the listed counters decide. No iteration may change what such a condition loads.
// So it may load only for an access whose place is loaded too, and then from no slice that the loop stores to.
func (n *nest) branchesOf(access *ir.Value, listed source) (branches []*ir.Region) {
	isScattered := listed != fixed && n.sourceOf(access.Args[1]).within(listed) && n.loadsByCounter(access.Args[1])
	mayChange := func(load *ir.Value) bool {
		return !isScattered || slices.ContainsFunc(n.accesses, func(v *ir.Value) bool { return v.Op.Writes() && n.same(v.Args[0].Root(), load.Args[0].Root()) })
	}
	for in := access.Region; !in.Contains(n.loop) && in.Owner != nil; in = in.Parent {
		if at := in.Owner; at.Op == ir.If && !at.Cond().ComparesAddresses() && n.sourceOf(at.Cond()).within(listed) && !n.restsOn(at.Cond(), mayChange) {
			branches = append(branches, in)
		}
	}
	return branches
}

// restsOn reports whether a known value is computed from a load of the loop for which match holds.
func (n *nest) restsOn(v *ir.Value, match func(load *ir.Value) bool) bool {
	seen := map[*ir.Value]bool{}
	var visit func(v *ir.Value) bool
	visit = func(v *ir.Value) bool {
		if seen[v] || n.isVisible(v) {
			return false
		}
		seen[v] = true
		if v.Op == ir.Result {
			return visit(v.Owner.Cond()) || slices.ContainsFunc(ir.Choices(v), visit)
		}
		return v.Op == ir.Load && match(v) || slices.ContainsFunc(v.Args, visit)
	}
	return visit(v)
}

// isUnusual reports whether an access is in the copy of a loop for unusual bounds, and it is known beforehand whether that runs.
func (n *nest) isUnusual(access *ir.Value) bool {
	return slices.ContainsFunc(n.branchesOf(access, fixed), func(in *ir.Region) bool { return in.Role == ir.Cold })
}

// mayBeMade returns false if the access is in a branch that is not taken, or would go through nil.
func (f *footprint) mayBeMade() *ir.Value {
	made := f.Bool(true)
	if f.use != loopframe.Read && f.use != loopframe.Write {
		return made
	}
	for _, in := range f.branchesOf(f.access, f.listed) {
		made = f.Do(ir.And, made, f.Do(ir.Eq, f.value(in.Owner.Cond()), f.Bool(in == in.Owner.Regions[0])))
	}
	return f.Do(ir.And, made, f.DoInt(ir.Ne, f.address(f.ptr.Root()), 0))
}

// isCovered reports whether a load is of bytes that a store of the same iteration is listed for, as in y[i] += x[i].
func (r *rewriter) isCovered(load *ir.Value) bool {
	return load.Op == ir.Load && slices.ContainsFunc(r.accesses, func(store *ir.Value) bool {
		return store.Op == ir.Store && store.Region == load.Region && store.Accessed() == load.Type && slices.Equal(store.Args[:2], load.Args)
	})
}

func (r *rewriter) listEach(access *ir.Value, use loopframe.Use, length *ir.Value) *ir.Value {
	for _, f := range r.footprintsOf(access, access.Args[0], use) {
		if f.listed != fixed && access.Pos.IsValid() && !slices.Contains(r.Func.Spread.Listed, access.Pos) {
			r.Func.Spread.Listed = append(r.Func.Spread.Listed, access.Pos)
		}
		length = r.list(f, r.loopsOf(f.listed), length)
	}
	return length
}

// list adds a Touch for each value of the counters of loops, and returns the new length. It stops once that is sure to pass Most.
func (r *rewriter) list(f *footprint, loops []*ir.Value, length *ir.Value) *ir.Value {
	if len(loops) == 0 {
		words, room, made := f.words(), r.field(roomField, ir.I64), f.mayBeMade()
		r.If(r.Do(ir.And, made, r.Do(ir.LtS, length, room)), func() []*ir.Value {
			memory, at := r.memory(r.DoInt(ir.Mul, room, touchSize)), r.DoInt(ir.Mul, length, touchSize)
			for i, word := range words {
				r.Store(memory, r.DoInt(ir.Add, at, 8*int64(i)), word)
			}
			return nil
		}, nil)
		return r.Do(ir.Add, length, r.Convert(ir.ZExt, ir.I64, made))
	}
	loop, most := loops[0], r.field(mostField, ir.I64)
	count := r.known.iterations(loop)
	return r.If(r.Do(ir.LeS, count, r.Do(ir.Sub, most, length)), func() []*ir.Value {
		start := r.known.value(loop.Start())
		inspector := r.For(r.Int(0), count, 1, []*ir.Value{length}, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
			r.known.values[loop.Body().Index] = r.Do(ir.Add, start, r.DoInt(ir.Mul, i, loop.Aux))
			return []*ir.Value{r.list(f, loops[1:], carried[0])}
		})
		inspector.Mode = ir.Inspector
		return inspector.Results
	}, func() []*ir.Value { return []*ir.Value{r.DoInt(ir.Add, most, 1)} })[0]
}
