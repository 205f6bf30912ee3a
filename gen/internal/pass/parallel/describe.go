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
		words, room := f.words(), r.field(roomField, ir.I64)
		r.If(r.Do(ir.LtS, length, room), func() []*ir.Value {
			memory, at := r.memory(r.DoInt(ir.Mul, room, touchSize)), r.DoInt(ir.Mul, length, touchSize)
			for i, word := range words {
				r.Store(memory, r.DoInt(ir.Add, at, 8*int64(i)), word)
			}
			return nil
		}, nil)
		return r.DoInt(ir.Add, length, 1)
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
