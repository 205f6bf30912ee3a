package ir

import "slices"

// Open starts a region nested in the current one, and adds to it until Close.
// The closed region is then given to IfOf, ForOf, LoopOf or MapOf.
func (b *Builder) Open(role Role) *Region {
	b.region = b.Func.newRegion(b.region, role)
	return b.region
}

// Close returns to the enclosing region.
func (b *Builder) Close() {
	b.region.open = false
	b.region = b.region.Parent
}

// Reopen adds again to a closed region that is nested in the current one.
func (b *Builder) Reopen(r *Region) {
	r.open = true
	b.region = r
}

// Enclose moves first, and what has been added to the current region since, into a closed branch.
func (b *Builder) Enclose(first *Value) *Region {
	outer, at := b.region, slices.Index(b.region.Ops, first)
	inner := b.Func.newRegion(outer, Branch)
	inner.Ops, inner.open = slices.Clone(outer.Ops[at:]), false
	outer.Ops, outer.latest = outer.Ops[:at], outer.Entry
	if at > 0 {
		outer.latest = outer.Ops[at-1].latest
	}
	for _, v := range inner.Ops {
		v.Region = inner
		for _, def := range v.Defs() {
			def.Region = inner
		}
		for _, r := range v.Regions {
			r.Parent = inner
		}
		inner.noteGuard(v)
	}
	inner.Walk(func(v *Value) {
		for _, r := range v.Regions {
			r.Depth++
		}
	})
	return inner
}

// Param adds an input to r.
func (b *Builder) Param(r *Region, t Type) *Value {
	v := b.define(&Value{Op: Param, Type: t}, r)
	r.Params = append(r.Params, v)
	return v
}

// Index gives r the counter that the body of a For needs.
func (b *Builder) Index(r *Region) *Value {
	r.Index = b.define(&Value{Op: Param, Type: I64.Scalar()}, r)
	return r.Index
}

// IfOf adds an If of two closed regions.
func (b *Builder) IfOf(cond *Value, then, otherwise *Region) *Value {
	return b.own(&Value{Op: If, Args: []*Value{cond}, Regions: []*Region{then, otherwise}}, then.Out)
}

// ForOf adds a For with a closed body.
func (b *Builder) ForOf(start, end *Value, step int64, inits []*Value, body *Region) *Value {
	args := append(slices.Clone(inits), start, end)
	v := b.own(&Value{Op: For, Aux: step, Args: args, Regions: []*Region{body}}, inits)
	v.Final = b.define(&Value{Op: Result, Type: I64.Scalar(), Owner: v}, b.region)
	return v
}

// LoopOf adds a Loop with a closed body.
func (b *Builder) LoopOf(inits []*Value, body *Region) *Value {
	return b.own(&Value{Op: Loop, Args: slices.Clone(inits), Regions: []*Region{body}}, inits)
}

// MapOf adds a Map with a closed body.
func (b *Builder) MapOf(vectors []*Value, body *Region) *Value {
	t := vectors[0].Type.With(body.Out[0].Type.Kind)
	return b.own(&Value{Op: Map, Type: t, Args: slices.Clone(vectors), Regions: []*Region{body}}, nil)
}

func (b *Builder) own(v *Value, resultsLike []*Value) *Value {
	b.place(v, b.region)
	for _, r := range v.Regions {
		r.Owner = v
	}
	for _, like := range resultsLike {
		v.Results = append(v.Results, b.define(&Value{Op: Result, Type: like.Type, Owner: v}, b.region))
	}
	return v
}

// Build returns a closed region of what body adds and returns. A nil body gives an empty region.
func (b *Builder) Build(role Role, body func() []*Value) *Region {
	pos := b.Pos
	r := b.Open(role)
	if body != nil {
		r.Out = body()
	}
	b.Close()
	b.Pos = pos
	return r
}

// If adds an If and returns its results. A constant condition builds one branch, in place.
// A nil branch is empty.
func (b *Builder) If(cond *Value, then, otherwise func() []*Value) []*Value {
	return b.branch(cond, [2]Role{Branch, Branch}, then, otherwise)
}

// Rarely is If with a cold first branch.
func (b *Builder) Rarely(cond *Value, then, otherwise func() []*Value) []*Value {
	return b.branch(cond, [2]Role{Cold, Branch}, then, otherwise)
}

func (b *Builder) branch(cond *Value, roles [2]Role, then, otherwise func() []*Value) []*Value {
	if cond.Op != Const {
		return b.IfOf(cond, b.Build(roles[0], then), b.Build(roles[1], otherwise)).Results
	}
	if cond.Is(0) {
		then = otherwise
	}
	if then == nil {
		return nil
	}
	return then()
}

// For adds a counted loop. Body returns the next trip's carried values.
func (b *Builder) For(start, end *Value, step int64, inits []*Value, body func(i *Value, carried []*Value) []*Value) *Value {
	return b.ForOf(start, end, step, inits, b.Build(Repeat, func() []*Value {
		return body(b.Index(b.region), b.paramsLike(inits))
	}))
}

// Loop adds a loop that runs until an Exit. Body returns the next trip's carried values.
func (b *Builder) Loop(inits []*Value, body func(carried []*Value) []*Value) *Value {
	return b.LoopOf(inits, b.Build(Repeat, func() []*Value { return body(b.paramsLike(inits)) }))
}

func (b *Builder) paramsLike(values []*Value) []*Value {
	for _, v := range values {
		b.Param(b.region, v.Type)
	}
	return slices.Clone(b.region.Params)
}

// Exit leaves the loop whose body is the current region if cond holds. It returns nil if cond never does.
func (b *Builder) Exit(cond *Value, results ...*Value) *Value {
	if cond.Is(0) {
		return nil
	}
	return b.place(&Value{Op: Exit, Args: append(slices.Clone(results), cond)}, b.region)
}
