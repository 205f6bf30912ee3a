package vectorize

import "github.com/lanes/lanes/gen/internal/ir"

// recurrence is the vector form of one or more of the loop's carried values. It has a state, which a
// vector loop carries in their place.
type recurrence interface {
	// start returns the state, given the scalar values of all that the old loop carries.
	start(e *emitter, scalars []*ir.Value) []*ir.Value
	// enter gives the old parameters their lanes.
	enter(e *emitter, state []*ir.Value)
	// advance returns the state after the body.
	advance(e *emitter, state []*ir.Value) []*ir.Value
	// finish updates the scalar values.
	finish(e *emitter, state, scalars []*ir.Value)
}

// slot is one of the old loop's carried values.
type slot int

const maxCarried = 64

func (p *plan) param(k slot) *ir.Value { return p.body.Params[k] }

func (p *plan) next(k slot) *ir.Value { return p.body.Out[k] }

// isUnchanged reports whether only an exit gives k another value than its first.
func (p *plan) isUnchanged(k slot) bool {
	return p.next(k) == p.param(k) || p.next(k) == p.loop.Carried()[k]
}

func (p *plan) follows(v *ir.Value, k slot) bool { return p.depends[v]>>k&1 != 0 }

func (p *plan) classifyCarried() {
	if len(p.body.Params) > maxCarried {
		panic(ir.Errorf(p.loop.Pos, "a marked loop may carry at most %d values; split it in two", maxCarried))
	}
	p.findDepends()
	var taken uint64
	for k := range slot(len(p.body.Params)) {
		if t := p.asArgExtreme(k); t != nil && taken&t.members == 0 {
			p.carried, taken = append(p.carried, t.vectorForm(p)), taken|t.members
		}
	}
	for k := range slot(len(p.body.Params)) {
		if taken>>k&1 == 0 {
			p.carried = append(p.carried, p.classify(k))
		}
	}
	p.orderScans()
}

func (p *plan) classify(k slot) recurrence {
	t := p.param(k).Type
	if t.Kind == ir.Ptr || t.IsVector() {
		panic(ir.Errorf(p.next(k).Pos, "a slice, pointer or Vec cannot be carried across a marked loop; carry an index or a number"))
	}
	if p.isUnchanged(k) && p.mayExit() {
		return p.asUnchanged(k)
	}
	if c := p.asSum(k); c != nil {
		return c
	}
	if c := p.asReduction(k); c != nil {
		return c
	}
	if c := p.asAnyOf(k); c != nil {
		return c
	}
	if c := p.asLastMatch(k); c != nil {
		return c
	}
	if c := p.asScan(k); c != nil {
		return c
	}
	if c := p.asUnchanged(k); c != nil {
		return c
	}
	panic(p.serialRecurrence(k))
}

func (p *plan) serialRecurrence(k slot) *ir.Error {
	err := ir.Errorf(p.next(k).Definer().Pos, "this value depends on itself from one iteration of the marked loop to the next, in a way that lanes cannot share; "+
		"what can be carried is a counter, a sum, a product, and, or, xor, an extreme (with values kept beside it) or the last match; "+
		"use break to find a first match, or mark another loop")
	err.Other, err.OtherMessage = p.loop.Pos, "the marked loop"
	return err
}

// needFast refuses to reorder float arithmetic unasked.
func (p *plan) needFast(op ir.Op, k slot) {
	if (op == ir.FAdd || op == ir.FMul) && !p.Func.Fast {
		panic(ir.Errorf(p.next(k).Definer().Pos, "a float sum or product across a marked loop rounds differently in lanes; "+
			"add fast to the //lanes:compile directive, or sum in a simd.Vec"))
	}
}

func (p *plan) findDepends() {
	p.depends = map[*ir.Value]uint64{}
	for k, param := range p.body.Params {
		p.depends[param] = 1 << k
	}
	for changed := true; changed; {
		changed = false
		add := func(v *ir.Value, more uint64) {
			changed = changed || more&^p.depends[v] != 0
			p.depends[v] |= more
		}
		if !p.ignoresPanics {
			p.findTested(p.body)
		}
		p.body.Walk(func(v *ir.Value) {
			switch {
			case v.Op == ir.If:
				for _, result := range v.Results {
					add(result, p.depends[v.Cond()]|p.dependsOf(ir.Choices(result)...))
				}
			case v.IsLoop():
				for _, def := range v.Defs() {
					add(def, p.loopControl(v))
				}
				for k, param := range v.Body().Params {
					add(param, p.dependsOf(v.Args[k], v.Body().Out[k]))
					add(v.Results[k], p.dependsOf(append(exitValues(v, k), param)...))
				}
			case v.Op == ir.Store && p.isPrivate(v.Args[0]):
				add(v.Args[0].Root(), p.dependsOf(v.Args...)|p.controlOf(v)|p.guardDepends(v))
			default:
				add(v, p.dependsOf(v.Args...))
				if v.Type.Kind != ir.Void { // a dry run can do without a store, so only what gives a value waits for its guards
					add(v, p.guardDepends(v))
				}
				for _, store := range p.storesSeenBy(v) {
					add(v, p.dependsOf(store.Args...)|p.controlOf(store))
				}
			}
		})
	}
}

func exitValues(loop *ir.Value, k int) []*ir.Value {
	var values []*ir.Value
	for _, exit := range loop.Exits() {
		values = append(values, exit.Args[k])
	}
	return values
}

func (p *plan) dependsOf(values ...*ir.Value) (bits uint64) {
	for _, v := range values {
		bits |= p.depends[v]
	}
	return bits
}

// loopControl returns the carried values that decide how long an inner loop runs.
func (p *plan) loopControl(loop *ir.Value) uint64 {
	bits := p.dependsOf(loop.Args[len(loop.Results):]...)
	for _, exit := range loop.Exits() {
		bits |= p.depends[exit.Cond()]
	}
	return bits
}

// controlOf returns the carried values that decide whether v runs.
func (p *plan) controlOf(v *ir.Value) (bits uint64) {
	for r := v.Region; r != p.body; r = r.Parent {
		if r.Owner.Op == ir.If {
			bits |= p.depends[r.Owner.Cond()]
		} else {
			bits |= p.loopControl(r.Owner)
		}
	}
	return bits
}

// observed reports whether anything but their own next values sees the given carried values in the course of the loop.
// What an Exit passes on does not count: a trip that exits is left to the scalar loop.
func (p *plan) observed(members uint64) bool {
	for k, out := range p.body.Out {
		if members>>k&1 == 0 && p.depends[out]&members != 0 {
			return true
		}
	}
	return p.body.Has(func(v *ir.Value) bool {
		switch {
		case v.Op == ir.Exit && v.Region == p.body:
			return p.depends[v.Cond()]&members != 0
		case v.IsLoop():
			return (p.loopControl(v)|p.controlOf(v))&members != 0
		}
		return v.Op.HasEffect() && !p.hoisted[v] && (p.dependsOf(v.Args...)|p.controlOf(v))&members != 0
	})
}
