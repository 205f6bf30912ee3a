package ir

import "fmt"

// Copier builds a new function from an old one. It is how every pass is written.
type Copier struct {
	*Builder
	// Visit is called for each operation of the old function, at any depth. It is Copy unless set.
	Visit func(old *Value)

	// Assumed guards all that is copied, while the copy relies on a fact that the old function did not.
	Assumed Guards

	copies  []*Value // by the old ID
	handed  map[*Value]handover
	mirrors map[*Region]*Region // the old region that a new one is entered in place of
}

// NewCopier starts a new function with the name, flags and parameters of old.
func NewCopier(old *Func) *Copier {
	if old.borrowed > 0 {
		c := NewDraft(old, old.Body.Parent)
		c.mirrors[c.Func.Body] = old.Body
		return c
	}
	f := NewFunc(old.Name, old.Pos)
	f.Fast, f.LoosePanics, f.LibrarySums, f.LibraryLoops = old.Fast, old.LoosePanics, old.LibrarySums, old.LibraryLoops
	f.Spread = old.Spread
	if old.Kernel != nil {
		kernel := *old.Kernel
		f.Kernel = &kernel
	}
	c := newCopier(old, f)
	c.mirrors[f.Body] = old.Body
	for _, p := range old.Body.Params {
		c.Set(p, c.Param(f.Body, p.Type))
	}
	return c
}

func newCopier(old, f *Func) *Copier {
	c := &Copier{Builder: NewBuilder(f), copies: make([]*Value, old.values), handed: map[*Value]handover{}, mirrors: map[*Region]*Region{}}
	c.Pos, c.Visit = old.Pos, c.Copy
	return c
}

// Run visits the body of old and returns the new function.
func (c *Copier) Run(old *Func) *Func {
	c.Func.Body.Out = c.Inline(old.Body)
	return c.Func
}

// Get returns what stands for old in the new function.
func (c *Copier) Get(old *Value) *Value {
	v := c.copies[old.ID]
	if v == nil && old.ID < c.Func.borrowed {
		return old
	}
	if v == nil {
		panic(fmt.Sprintf("ir: %s has no copy", old.Describe()))
	}
	return v
}

// GetAll is Get of each value.
func (c *Copier) GetAll(old []*Value) []*Value {
	values := make([]*Value, len(old))
	for i, v := range old {
		values[i] = c.Get(v)
	}
	return values
}

// Set makes v stand for old from now on.
func (c *Copier) Set(old, v *Value) { c.copies[old.ID] = v }

// SetAll is Set of each pair.
func (c *Copier) SetAll(old, values []*Value) {
	for i, v := range old {
		c.Set(v, values[i])
	}
}

// Inline visits the operations of an old region, whose inputs are set, and returns its outputs.
func (c *Copier) Inline(old *Region) []*Value {
	if c.mirrors[c.region] == old {
		return c.InlineUnder(c.region.Entry.Passed(), old)
	}
	return c.InlineUnder(c.Here(), old)
}

// InlineUnder is Inline where guards imply all that entering the old region did.
func (c *Copier) InlineUnder(guards Guards, old *Region) []*Value {
	c.Hand(old.Entry, guards)
	c.VisitAll(old.Ops)
	return c.GetAll(old.Out)
}

// Mirror is Build for a region that is entered just when old is.
func (c *Copier) Mirror(old *Region, body func() []*Value) *Region {
	return c.Build(old.Role, func() []*Value {
		c.enter(old)
		return body()
	})
}

func (c *Copier) enter(old *Region) {
	c.mirrors[c.region] = old
	c.Hand(old.Entry, c.region.Entry.Passed())
}

// CopyArm returns a copy of a branch of an If.
func (c *Copier) CopyArm(old *Region) *Region {
	return c.Mirror(old, func() []*Value { return c.Inline(old) })
}

// VisitAll visits old operations in order. What a visit adds has the guards of the old operation.
func (c *Copier) VisitAll(old []*Value) {
	outer := c.Guards
	for _, v := range old {
		c.Pos, c.Guards = v.Pos, c.GuardsOf(v)
		if !v.mayGuard() {
			c.Visit(v)
			continue
		}
		delete(c.handed, v)
		c.Visit(v)
		if _, ok := c.handed[v]; !ok {
			c.Hand(v, c.Here())
		}
	}
	c.Guards = outer
}

// VisitUnder is VisitAll for operations that are cut off from those before them,
// at a place where all that guarded them from outside holds.
func (c *Copier) VisitUnder(old []*Value) {
	before := map[*Value]handover{}
	for _, g := range OuterGuards(old) {
		if _, seen := before[g.At]; !seen {
			before[g.At] = c.handed[g.At]
			c.Hand(g.At, c.Here())
		}
	}
	c.VisitAll(old)
	for at, h := range before {
		c.handed[at] = h
	}
}

// Copy adds old as it is, visiting its regions.
func (c *Copier) Copy(old *Value) {
	args := c.GetAll(old.Args)
	switch old.Op {
	case If:
		if cond := args[0]; cond.Op == Const { // only the ranges of counters can have decided it
			c.SetAll(old.Results, c.InlineUnder(c.InBounds(), old.Regions[1-cond.Table[0]]))
		} else {
			then, otherwise := c.CopyArm(old.Regions[0]), c.CopyArm(old.Regions[1])
			c.SetAll(old.Results, c.IfOf(cond, then, otherwise).Results)
		}
	case For:
		n := len(old.Results)
		loop := c.CopyFor(old, args[n], args[n+1], args[:n])
		loop.Entered = old.Entered
		c.SetLoop(old, loop)
	case Loop:
		loop := c.LoopOf(args, c.copyBody(old.Body()))
		loop.InheritMark(old)
		c.SetLoop(old, loop)
	case Map:
		c.Set(old, c.MapOf(args, c.copyBody(old.Body())))
	case Exit:
		c.HandTo(old, c.Exit(args[len(args)-1], args[:len(args)-1]...))
	default:
		v := c.Guarded(c.GuardsOf(old), func() *Value { return c.Like(old, old.Type, args...) })
		c.Set(old, v)
		if old.Op.IsCheck() {
			c.HandTo(old, v)
		}
	}
}

// HandTo hands the users of an old check or Exit to its copy, which is nil if its condition has folded.
func (c *Copier) HandTo(old, v *Value) {
	if v == nil {
		c.Hand(old, c.InBounds())
	} else {
		c.Hand(old, v.Passed())
	}
}

// CopyFor adds a copy of an old For that has other bounds and initial values.
func (c *Copier) CopyFor(old, start, end *Value, inits []*Value) *Value {
	loop := c.ForOf(start, end, old.Aux, inits, c.copyBody(old.Body()))
	loop.InheritMark(old)
	return loop
}

// SetLoop makes the results of loop stand for those of old.
func (c *Copier) SetLoop(old, loop *Value) {
	c.SetAll(old.Results, loop.Results)
	if old.Final != nil {
		c.Set(old.Final, loop.Final)
	}
}

func (c *Copier) copyBody(old *Region) *Region {
	return c.Mirror(old, func() []*Value {
		if old.Index != nil {
			c.Set(old.Index, c.Index(c.region))
		}
		c.SetAll(old.Params, c.paramsLike(old.Params))
		return c.Inline(old)
	})
}

// Rebuild adds a loop with the bounds and mode of old, but with other carried values and another body.
// It sets old's counter and Final; the caller sets its parameters and results.
func (c *Copier) Rebuild(old *Value, inits []*Value, body func(carried []*Value) []*Value) *Value {
	trip := func(carried []*Value) []*Value {
		c.enter(old.Body())
		return body(carried)
	}
	if old.Op == Loop {
		loop := c.Loop(inits, trip)
		loop.InheritMark(old)
		return loop
	}
	loop := c.For(c.Get(old.Start()), c.Get(old.End()), old.Aux, inits, func(i *Value, carried []*Value) []*Value {
		c.Set(old.Body().Index, i)
		return trip(carried)
	})
	loop.InheritMark(old)
	loop.Entered = old.Entered
	c.Set(old.Final, loop.Final)
	return loop
}
