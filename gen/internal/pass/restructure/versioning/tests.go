package versioning

import (
	"go/token"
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
}

// step is some tests. It returns whether they pass.
type step func() *ir.Value

// Test adds the tests to the function that c builds, in the place of the draft, and returns whether they pass.
func (v *Version) Test(c *ir.Copier) *ir.Value {
	c.Adopt(v.ideal)
	t := &tester{Version: v, Copier: c}
	t.fixed = affine.Substitute{Copier: c, Body: v.ideal.Body, With: map[*ir.Value]*ir.Value{}}
	steps := slices.Concat([]step{func() *ir.Value { return v.LongEnough(c) }}, t.fixedChecks(), []step{t.bounds})
	for _, loop := range v.Nest.Loops {
		if v.picksRows(loop) {
			steps = append(steps, func() *ir.Value { return t.forEachRow(loop, ir.Inspector, func() *ir.Value { return t.ofLoop(loop) }) })
		}
	}
	for _, class := range slices.Sorted(maps.Keys(v.tables)) {
		steps = append(steps, func() *ir.Value { return t.rowsApart(class) })
	}
	// The tests stand for no line of the source, and each load in them follows all that makes it safe.
	pos, guards := c.Pos, c.Guards
	c.Pos, c.Guards = token.NoPos, nil
	defer func() { c.Pos, c.Guards = pos, guards }()
	return t.all(steps)
}

func (t *tester) all(steps []step) *ir.Value {
	passed := steps[0]()
	if len(steps) == 1 {
		return passed
	}
	return t.If(passed, func() []*ir.Value { return []*ir.Value{t.all(steps[1:])} }, func() []*ir.Value { return []*ir.Value{t.Bool(false)} })[0]
}

// LongEnough returns whether the loops are long enough for the other tests to pay, as far as is known outside the draft.
func (v *Version) LongEnough(c *ir.Copier) *ir.Value {
	ok := c.Bool(true)
	for _, slack := range v.slacks {
		ok = c.Do(ir.And, ok, c.Do(ir.LeS, c.Int(0), slack.Build(c.Builder, c.Get)))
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
	return t.Do(ir.And, t.Do(ir.And, ok, t.Do(ir.LeS, t.Int(0), signs)), t.ofLoop(nil))
}

// ofLoop makes the tests for one of a loop's rows, or with a nil loop those of fixed values.
func (t *tester) ofLoop(loop *ir.Value) *ir.Value {
	ok := t.Bool(true)
	for _, cond := range t.conds {
		if t.Nest.SourceOf(cond).Loop == loop {
			ok = t.Do(ir.And, ok, t.fixed.Value(cond))
		}
	}
	for _, test := range t.lengths {
		if t.Nest.SourceOf(test.length).Loop == loop {
			ok = t.Do(ir.And, ok, t.Do(ir.LeS, t.value(test.least), t.fixed.Value(test.length)))
		}
	}
	for _, pair := range t.pairs {
		if x, y := pair[0], pair[1]; x.loop == loop && y.loop == nil || x.loop == nil && y.loop == loop {
			ok = t.Do(ir.And, ok, t.apart(x, y))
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
func (t *tester) apart(x, y *extent) *ir.Value {
	last := x.Hi.Minus(y.Lo).Shifted(-1)
	d := t.Do(ir.Add, t.between(t.fixed.Value(y.root), t.fixed.Value(x.root)), t.value(last))
	return t.Do(ir.LeU, t.value(last.Plus(y.Hi).Minus(x.Lo)), d)
}

// countersOf returns the first value that a loop's counter may take, and the first beyond.
func (t *tester) countersOf(loop *ir.Value) (start, end *ir.Value) {
	in, _ := t.Nest.Bounds(affine.Atom(loop.Body().Index), &deps.Needs{})
	return t.value(in.Lo), t.value(in.Hi.Shifted(1))
}

// forEachRow is an inspector: it returns whether tests pass for each value that a loop's counter may take.
func (t *tester) forEachRow(loop *ir.Value, mode ir.LoopMode, tests step) *ir.Value {
	start, end := t.countersOf(loop)
	outer := t.fixed.With
	defer func() { t.fixed.With = outer }() // what is first computed in the loop is not to be had after it
	return t.forAll(start, end, 1, mode, func(i *ir.Value) *ir.Value {
		t.fixed.With = maps.Clone(outer)
		t.fixed.With[loop.Body().Index] = i
		return tests()
	}).Results[0]
}

// forAll adds a loop that stops at the first counter of which holds is false. Its result is true if there is none.
func (t *tester) forAll(start, end *ir.Value, step int64, mode ir.LoopMode, holds func(i *ir.Value) *ir.Value) *ir.Value {
	loop := t.For(start, end, step, []*ir.Value{t.Bool(true)}, func(i *ir.Value, passed []*ir.Value) []*ir.Value {
		t.Exit(t.Do(ir.Not, holds(i)), t.Bool(false))
		return passed
	})
	loop.Mode = mode
	return loop
}
