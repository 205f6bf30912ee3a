package ir

import "fmt"

// Copier builds a new function from an old one. It is how every pass is written.
type Copier struct {
	*Builder
	// Visit is called for each operation of the old function, at any depth. It is Copy unless set.
	Visit func(old *Value)

	copies []*Value // by the old ID
}

// NewCopier starts a new function with the name, flags and parameters of old.
func NewCopier(old *Func) *Copier {
	f := NewFunc(old.Name, old.Pos)
	f.Fast, f.LoosePanics = old.Fast, old.LoosePanics
	if old.Kernel != nil {
		kernel := *old.Kernel
		f.Kernel = &kernel
	}
	c := &Copier{Builder: NewBuilder(f), copies: make([]*Value, old.values)}
	c.Pos = old.Pos
	c.Visit = c.Copy
	for _, p := range old.Body.Params {
		c.Set(p, c.Param(f.Body, p.Type))
	}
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
	c.VisitAll(old.Ops)
	return c.GetAll(old.Out)
}

// VisitAll visits old operations in order.
func (c *Copier) VisitAll(old []*Value) {
	for _, v := range old {
		c.Pos = v.Pos
		c.Visit(v)
	}
}

// Copy adds old as it is, visiting its regions.
func (c *Copier) Copy(old *Value) {
	args := c.GetAll(old.Args)
	switch old.Op {
	case If:
		then, otherwise := old.Regions[0], old.Regions[1]
		c.SetAll(old.Results, c.branch(args[0], [2]Role{then.Role, otherwise.Role},
			func() []*Value { return c.Inline(then) }, func() []*Value { return c.Inline(otherwise) }))
	case For:
		n := len(old.Results)
		loop := c.CopyFor(old, args[n], args[n+1], args[:n])
		loop.Entered = old.Entered
		c.SetLoop(old, loop)
	case Loop:
		loop := c.LoopOf(args, c.copyBody(old.Body()))
		loop.Mode = old.Mode
		c.SetLoop(old, loop)
	case Map:
		c.Set(old, c.MapOf(args, c.copyBody(old.Body())))
	case Exit:
		c.Exit(args[len(args)-1], args[:len(args)-1]...)
	default:
		c.Set(old, c.Like(old, old.Type, args...))
	}
}

// CopyFor adds a copy of an old For that has other bounds and initial values.
func (c *Copier) CopyFor(old, start, end *Value, inits []*Value) *Value {
	loop := c.ForOf(start, end, old.Aux, inits, c.copyBody(old.Body()))
	loop.Mode = old.Mode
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
	return c.Build(old.Role, func() []*Value {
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
	if old.Op == Loop {
		loop := c.Loop(inits, body)
		loop.Mode = old.Mode
		return loop
	}
	loop := c.For(c.Get(old.Start()), c.Get(old.End()), old.Aux, inits, func(i *Value, carried []*Value) []*Value {
		c.Set(old.Body().Index, i)
		return body(carried)
	})
	loop.Mode, loop.Entered = old.Mode, old.Entered
	c.Set(old.Final, loop.Final)
	return loop
}
