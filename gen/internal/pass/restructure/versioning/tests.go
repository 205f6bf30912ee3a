package versioning

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// tester adds the tests of a version. A step may load, so it runs only if all before it have passed.
type tester struct {
	*Version
	*ir.Copier
	fixed affine.Substitute
	hulls map[int]hull // by class
}

// step is some tests. It returns whether they pass.
type step func() *ir.Value

// Test adds the tests to the function that c builds, in the place of the draft, and returns whether they pass.
func (v *Version) Test(c *ir.Copier) *ir.Value {
	c.Adopt(v.ideal)
	t := &tester{Version: v, Copier: c, hulls: map[int]hull{}}
	t.fixed = affine.Substitute{Copier: c, Body: v.ideal.Body, With: map[*ir.Value]*ir.Value{}}
	steps := slices.Concat([]step{t.longEnough}, t.fixedChecks(), []step{t.bounds})
	for _, class := range slices.Sorted(maps.Keys(v.tables)) {
		steps = append(steps, t.inOrder(class)...)
	}
	for _, loop := range v.Nest.Loops {
		if v.picksRows(loop) {
			steps = append(steps, func() *ir.Value { return t.rows(loop) })
		}
	}
	guards := c.Guards
	c.Guards = nil
	defer func() { c.Guards = guards }()
	return t.all(steps)
}

func (t *tester) all(steps []step) *ir.Value {
	passed := steps[0]()
	if len(steps) == 1 {
		return passed
	}
	return t.If(passed, func() []*ir.Value { return []*ir.Value{t.all(steps[1:])} }, func() []*ir.Value { return []*ir.Value{t.Bool(false)} })[0]
}

// longEnough spares a short loop the other tests.
func (t *tester) longEnough() *ir.Value {
	ok := t.Bool(true)
	for _, loop := range t.Nest.Loops {
		if !slices.ContainsFunc(loop.Args[len(loop.Results):], t.Nest.Region.Contains) && !loop.Body().Has((*ir.Value).IsLoop) {
			ok = t.Do(ir.And, ok, t.Do(ir.LeS, t.Int(t.least), t.Do(ir.Sub, t.Get(loop.End()), t.Get(loop.Start()))))
		}
	}
	return ok
}

// fixedChecks takes the fixed checks and the loads of fixed headers in their order, so each load follows what guards it.
func (t *tester) fixedChecks() (steps []step) {
	var run []*ir.Value
	flush := func() {
		ops := run
		steps, run = append(steps, func() *ir.Value { return t.inTurn(ops) }), nil
	}
	t.ideal.Body.Walk(func(v *ir.Value) {
		switch {
		case v.Op == ir.Load && t.Nest.IsFixed(v):
			if len(run) > 0 && run[len(run)-1].Op != ir.Load {
				flush()
			}
			run = append(run, v)
		case t.tested[v] && t.Nest.IsFixed(v.Args[0]):
			run = append(run, v)
		}
	})
	flush()
	return steps
}

func (t *tester) inTurn(ops []*ir.Value) *ir.Value {
	ok := t.Bool(true)
	for _, v := range ops {
		if v.Op == ir.Load {
			t.fixed.Value(v)
		} else {
			ok = t.Do(ir.And, ok, t.fixed.Value(v.Args[0]))
		}
	}
	return ok
}

func (t *tester) value(p affine.Polynomial) *ir.Value { return p.Build(t.Builder, t.fixed.Value) }

// bounds makes the tests that need no pass over rows. Its numbers are all at least 0 just if their Or is.
func (t *tester) bounds() *ir.Value {
	signs := t.Int(0)
	ok := t.Bool(true)
	for _, l := range t.needs.Limits {
		x := t.fixed.Value(l.Value)
		if l.Natural {
			ok = t.Do(ir.And, ok, t.DoInt(ir.LtU, x, 1<<l.Bits))
		} else {
			ok = t.Do(ir.And, ok, t.DoInt(ir.LtU, t.DoInt(ir.Add, x, 1<<l.Bits), 2<<l.Bits))
		}
	}
	for _, p := range t.needs.Naturals {
		signs = t.Do(ir.Or, signs, t.value(p))
	}
	return t.Do(ir.And, t.Do(ir.And, ok, t.Do(ir.LeS, t.Int(0), signs)), t.ofLoop(nil, t.fixed))
}

// ofLoop makes the tests for one of a loop's rows, or with a nil loop those of fixed values.
func (t *tester) ofLoop(loop *ir.Value, at affine.Substitute) *ir.Value {
	ok := t.Bool(true)
	for _, cond := range t.conds {
		if t.Nest.SourceOf(cond).Loop == loop {
			ok = t.Do(ir.And, ok, at.Value(cond))
		}
	}
	for _, test := range t.lengths {
		if t.Nest.SourceOf(test.length).Loop == loop {
			ok = t.Do(ir.And, ok, t.Do(ir.LeS, t.value(test.least), at.Value(test.length)))
		}
	}
	for _, pair := range t.pairs {
		switch x, y := pair[0], pair[1]; {
		case x.loop != nil && y.loop != nil && y.loop == loop:
			ok = t.Do(ir.And, ok, t.outside(t.hulls[x.class], y, at))
		case x.loop == loop && y.loop == nil, x.loop == nil && y.loop == loop:
			ok = t.Do(ir.And, ok, t.apart(x, y, at))
		}
	}
	return ok
}

func (t *tester) between(from, to *ir.Value) *ir.Value {
	if from == to {
		return t.Int(0)
	}
	return t.Op(ir.PtrDiff, ir.I64.Scalar(), to, from)
}

// apart returns whether two extents share no byte. With d the distance from the start of y to the last byte of x,
// they share one just if 0 <= d < len(x) + len(y) - 1.
func (t *tester) apart(x, y *extent, at affine.Substitute) *ir.Value {
	last := x.Hi.Minus(y.Lo).Shifted(-1)
	d := t.Do(ir.Add, t.between(at.Value(y.root), at.Value(x.root)), t.value(last))
	return t.Do(ir.LeU, t.value(last.Plus(y.Hi).Minus(x.Lo)), d)
}

// rows is an inspector: it makes a loop's tests for each value that its counter may take.
func (t *tester) rows(loop *ir.Value) *ir.Value {
	counter := loop.Body().Index
	in, _ := t.Nest.Bounds(affine.Atom(counter), &deps.Needs{})
	return t.forAll(t.value(in.Lo), t.value(in.Hi.Shifted(1)), 1, func(i *ir.Value) *ir.Value {
		at := t.fixed
		at.With = maps.Clone(at.With)
		at.With[counter] = i
		// No fixed value that is first computed in here may be used after the loop.
		outer := t.fixed
		t.fixed = at
		defer func() { t.fixed = outer }()
		return t.ofLoop(loop, at)
	})
}

// forAll returns whether holds is true of each counter.
func (t *tester) forAll(start, end *ir.Value, step int64, holds func(i *ir.Value) *ir.Value) *ir.Value {
	loop := t.For(start, end, step, []*ir.Value{t.Bool(true)}, func(i *ir.Value, passed []*ir.Value) []*ir.Value {
		t.Exit(t.Do(ir.Not, holds(i)), t.Bool(false))
		return passed
	})
	loop.Mode = ir.Inspector
	return loop.Results[0]
}
