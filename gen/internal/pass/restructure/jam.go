package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/restructure/versioning"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Unroll-and-jam takes several iterations of an outer loop at once, and fuses their inner loops. What they all load
// is then loaded once, and their sums do not wait for each other. In a matrix product it gives the rows of a register tile.

const (
	jammedRows = 4
	jammedSize = 40 // operations in the innermost loop of one row
	jammedSums = 2  // that it may carry
)

// jam reports whether it has replaced loop by one over blocks of rows. A block that is short, or fails its tests, runs the source's loop.
func (r *restructurer) jam(loop *ir.Value) bool {
	if len(loop.Results) > 0 || len(loop.Exits()) > 0 || loop.ConstTrips() > 0 && loop.ConstTrips() < jammedRows {
		return false
	}
	row := r.idealize(loop.Body(), loop, func(c *ir.Copier) []*ir.Value {
		c.VisitAll(loop.Body().Ops)
		return nil
	})
	if !sharesLoads(row, loop.Body().Index) {
		return false
	}
	j := newJammer(row, loop.Body().Index)
	if !j.region(row.Body) {
		return false
	}
	v := versioning.New(j.Func)
	if v == nil || v.Checked || !j.keepsOrder(v.Nest) {
		return false
	}
	d := &draft{Func: v.Clean(), costs: r.costs}
	improveNest(d)
	d.Func = simplify.Run(d.Func)
	least := int64(leastIterations)
	if depthOf(loop) == 2 {
		least = leastOfRows
	}
	if !d.Body.Has(accumulatesRows) || !d.require(v, least) {
		return false
	}
	v.Require(v.Nest.Needs)
	r.addBlocks(loop, v, d)
	return true
}

func accumulatesRows(v *ir.Value) bool {
	return depthOf(v) == 1 && v.IsLoop() && len(v.Results) >= jammedRows && len(v.Results) <= jammedRows*jammedSums
}

func (r *restructurer) addBlocks(loop *ir.Value, v *versioning.Version, d *draft) {
	start, end := r.Get(loop.Start()), r.Get(loop.End())
	r.Loop([]*ir.Value{start}, func(carried []*ir.Value) []*ir.Value {
		from := carried[0]
		r.Exit(r.Do(ir.LeS, end, from), from)
		r.Set(loop.Body().Index, from)
		// Rows that are too short are all left to the source's loop at once.
		left, long := r.Do(ir.Sub, end, from), v.LongEnough(r.Copier)
		rows := r.Do(ir.Select, long, r.DoInt(ir.MinU, left, jammedRows), left)
		done := r.If(r.Do(ir.And, long, r.DoInt(ir.Eq, rows, jammedRows)), func() []*ir.Value {
			r.Hand(loop.Body().Entry, r.Here())
			passed, fast := r.adopt(v, d)
			r.IfOf(passed, fast, r.Build(ir.Branch, nil))
			return []*ir.Value{passed}
		}, func() []*ir.Value { return []*ir.Value{r.Bool(false)} })[0]
		to := r.Do(ir.Add, from, rows)
		r.If(done, nil, func() []*ir.Value {
			r.CopyFor(loop, from, to, nil).Mode = ir.Blocks
			return nil
		})
		return []*ir.Value{to}
	}).Mode = ir.Blocks
	r.Set(loop.Final, r.Do(ir.MaxS, start, end))
}

// sharesLoads reports whether a small innermost loop of a row walks through memory that all rows have in common.
// If the rows could fill the lanes themselves, as those of a filter can, that is better still.
func sharesLoads(row *ir.Func, counter *ir.Value) bool {
	n, ofRow := deps.Analyze(row.Body), map[*ir.Value]bool{counter: true}
	row.Body.Walk(func(v *ir.Value) {
		ofRow[v] = slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return ofRow[arg] })
	})
	isApart := func(a *deps.Access) bool {
		step, _ := a.Offset.Around(counter)
		bytes, known := step.Int()
		return ofRow[a.Root()] || !known || max(bytes, -bytes) > 4*a.Size
	}
	if !slices.ContainsFunc(elementsIn(n, row.Body), isApart) {
		return false
	}
	return slices.ContainsFunc(n.Loops, func(loop *ir.Value) bool {
		return depthOf(loop) == 1 && loop.Body().Size() <= jammedSize && slices.ContainsFunc(elementsIn(n, loop.Body()), func(a *deps.Access) bool {
			return a.Op == ir.Load && !ofRow[a.Value] && slices.ContainsFunc(a.Args, loop.Body().Contains)
		})
	})
}

// jammer builds the idealised draft of several rows.
type jammer struct {
	*ir.Builder
	rows  []*ir.Copier
	rowOf map[*ir.Value]int // of each new access
}

func newJammer(row *ir.Func, counter *ir.Value) *jammer {
	c, z := simplify.NewCopier(row), versioning.NewIdealizer(row.Body)
	j := &jammer{Builder: c.Builder, rowOf: map[*ir.Value]int{}}
	for i := range jammedRows {
		own := c.Fork()
		own.Set(counter, c.DoInt(ir.Add, counter, int64(i)))
		own.Visit = func(old *ir.Value) {
			z.Visit(own, old)
			if old.Op == ir.Load || old.Op == ir.Store {
				j.rowOf[own.Get(old)] = i
			}
		}
		j.rows = append(j.rows, own)
	}
	return j
}

// region adds what lies between the loops of old for one row after another, and each loop once. It reports whether it could.
func (j *jammer) region(old *ir.Region) bool {
	for _, row := range j.rows {
		row.Hand(old.Entry, j.Current().Entry.Passed())
	}
	for ops := old.Ops; len(ops) > 0; {
		run := slices.IndexFunc(ops, func(v *ir.Value) bool { return v.Has((*ir.Value).IsLoop) || v.Op == ir.Exit })
		if run < 0 {
			run = len(ops)
		}
		for _, row := range j.rows {
			row.VisitAll(ops[:run])
		}
		if run == len(ops) {
			break
		}
		if !j.fuse(ops[run]) {
			return false
		}
		ops = ops[run+1:]
	}
	return true
}

// fuse adds one loop for all the rows. Their bounds must be the same, but for lengths of rows, which are tested.
func (j *jammer) fuse(old *ir.Value) bool {
	if old.Op != ir.For {
		return false
	}
	start, end := j.rows[0].Get(old.Start()), j.rows[0].Get(old.End())
	var inits []*ir.Value
	for _, row := range j.rows {
		if row.Get(old.Start()) != start || row.Get(old.End()) != end && end.Op != ir.Length {
			return false
		}
		versioning.Assume(row, j.Do(ir.Eq, row.Get(old.End()), end))
		inits = append(inits, row.GetAll(old.Carried())...)
	}
	body, fused := old.Body(), false
	j.Pos = old.Pos
	loop := j.For(start, end, old.Aux, inits, func(i *ir.Value, carried []*ir.Value) (next []*ir.Value) {
		for k, row := range j.rows {
			row.Set(body.Index, i)
			row.SetAll(body.Params, carried[k*len(body.Params):])
		}
		fused = j.region(body)
		if !fused {
			return carried
		}
		for _, row := range j.rows {
			next = append(next, row.GetAll(body.Out)...)
		}
		return next
	})
	loop.InheritMark(old)
	loop.Transforms |= ir.Jammed
	for k, row := range j.rows {
		row.SetAll(old.Results, loop.Results[k*len(old.Results):])
		row.Set(old.Final, loop.Final)
		row.Hand(old, j.Here())
	}
	return fused
}

// keepsOrder reports whether each access of a row still comes before all of a later row that it depends on.
func (j *jammer) keepsOrder(n *deps.Nest) bool {
	for _, a := range n.Accesses {
		for _, b := range n.Accesses {
			if j.rowOf[a.Value] >= j.rowOf[b.Value] {
				continue
			}
			if d, depends := n.Dependence(a, b); depends && !comesFirst(n, a, b, d) {
				return false
			}
		}
	}
	return true
}

// comesFirst reports whether a runs before b wherever they meet: the first distance that is not 0 is positive.
func comesFirst(n *deps.Nest, a, b *deps.Access, d deps.Dependence) bool {
	for _, loop := range n.Loops {
		if lo := d.In(loop).Lo; lo != 0 && loop.Body().Contains(a.Value) && loop.Body().Contains(b.Value) {
			return lo > 0
		}
	}
	return a.ID < b.ID
}
