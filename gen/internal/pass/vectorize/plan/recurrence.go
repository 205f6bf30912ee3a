package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

func (p *Plan) classifyCarried() {
	if len(p.Body.Params) > recur.MaxCarried {
		panic(ir.Errorf(p.Loop.Pos, "a marked loop may carry at most %d values; split it in two", recur.MaxCarried))
	}
	p.findDepends()
	for _, r := range p.Classify() {
		p.Carried = append(p.Carried, p.formOf(r))
	}
	p.orderScans()
}

// formOf returns the form that r takes in the vector loops, and refuses the loop if it has none.
func (p *Plan) formOf(r recur.Recurrence) recur.Recurrence {
	switch r := r.(type) {
	case *recur.Serial:
		p.refuse(Recurrence, p.serialRecurrence(r.Slot))
	case *recur.Sum:
		return p.orCount(r)
	case *recur.Reduction:
		p.needFast(r.Op, r.Slot)
	case *recur.Induction:
		p.needFast(ir.FAdd, r.Slot)
	case *recur.ArgExtreme:
		return p.argExtremeForm(r)
	case *recur.Seldom:
		p.Seldom = r
	case *recur.Scan:
		if p.isHorner(r) {
			return &Horner{r.Linear}
		}
		p.needFast(r.Op, r.Slot)
		if p.Observed(1<<r.Slot) || r.Op != ir.Invalid {
			p.Scans = append(p.Scans, r)
		}
	case *recur.Unchanged:
		p.unchanged = append(p.unchanged, r)
	}
	return r
}

func (p *Plan) serialRecurrence(k recur.Slot) *ir.Error {
	if t := p.Param(k).Type; t.Kind == ir.Ptr || t.IsVector() {
		return ir.Errorf(p.Next(k).Pos, "a slice, pointer or Vec cannot be carried across a marked loop; carry an index or a number")
	}
	err := ir.Errorf(p.Next(k).Definer().Pos, ir.Subject+" depends on itself from one iteration of the marked loop to the next, in a way that lanes cannot share; "+
		"what can be carried is a counter, a sum, a product, and, or, xor, an integer's x*a + b, an extreme (with values kept beside it) "+
		"or a match; mark another loop")
	err.Other, err.OtherMessage = p.Loop.Pos, "the marked loop"
	return err
}

// needFast refuses to reorder float arithmetic unasked.
func (p *Plan) needFast(op ir.Op, k recur.Slot) {
	if (op == ir.FAdd || op == ir.FMul) && !p.source.Fast {
		p.refuse(NeedsFast, ir.Errorf(p.Next(k).Definer().Pos, ir.Subject+" is a float sum or product across a marked loop, which rounds differently in lanes; "+
			"add fast to the //lanes:compile directive, or sum in a simd.Vec"))
	}
}

func (p *Plan) findDepends() {
	for k, param := range p.Body.Params {
		p.Depends[param] = 1 << k
	}
	for changed := true; changed; {
		changed = false
		add := func(v *ir.Value, more uint64) {
			changed = changed || more&^p.Depends[v] != 0
			p.Depends[v] |= more
		}
		if !p.ignoresPanics {
			p.findTested(p.Body)
		}
		p.Body.Walk(func(v *ir.Value) {
			switch {
			case v.Op == ir.If:
				for _, result := range v.Results {
					add(result, p.Depends[v.Cond()]|p.DependsOf(ir.Choices(result)...))
				}
			case v.IsLoop():
				for _, def := range v.Defs() {
					add(def, p.LoopControl(v))
				}
				for k, param := range v.Body().Params {
					add(param, p.DependsOf(v.Args[k], v.Body().Out[k]))
					add(v.Results[k], p.DependsOf(append(recur.ExitValues(v, k), param)...))
				}
			case v.Op == ir.Store && p.IsPrivate(v.Args[0]):
				add(v.Args[0].Root(), p.DependsOf(v.Args...)|p.ControlOf(v)|p.guardDepends(v))
			default:
				add(v, p.DependsOf(v.Args...))
				if v.Type.Kind != ir.Void { // a speculative pass can do without a store, so only what gives a value waits for its guards
					add(v, p.guardDepends(v))
				}
				for _, store := range p.StoresSeenBy(v) {
					add(v, p.DependsOf(store.Args...)|p.ControlOf(store))
				}
			}
		})
	}
}

// hidesLatency is the work beside which one accumulator is as good as several, and leaves more registers.
const hidesLatency = 12

// SharesRegister reports whether the registers of a vector iteration are combined before they join one accumulator.
func (p *Plan) SharesRegister(r *recur.Reduction) bool {
	return r.Op == ir.FAdd && p.workAt(p.Body, p.Target.VectorBytes/ir.I32.Size()) >= hidesLatency
}

// orderScans refuses values that wait for one another.
func (p *Plan) orderScans() {
	for waiting := slices.Clone(p.Scans); len(waiting) > 0; {
		var unknown uint64
		for _, l := range waiting {
			unknown |= 1 << l.Slot
		}
		stuck := waiting[0]
		before := len(waiting)
		waiting = slices.DeleteFunc(waiting, func(l *recur.Scan) bool { return p.DependsOf(l.Inputs()...)&unknown == 0 })
		if len(waiting) == before {
			p.refuse(Recurrence, p.serialRecurrence(stuck.Slot))
		}
	}
	if p.Speculates() && p.Body.Has(func(v *ir.Value) bool { return v.Op == ir.Atomic && p.uses[v.ID] > 0 }) {
		panic(ir.Errorf(p.Loop.Pos, "a marked loop that exits early or carries a running value cannot use an atomic's result; leave it unmarked"))
	}
}

// Counts reports whether the value gains 0 or 1 in each iteration.
func (p *Plan) Counts(s *recur.Scan) bool {
	term := SoleTerm(s.Term)
	return s.Op == ir.Add && term != nil && p.Ranges.Of(term).In(ranges.Range{Hi: 1})
}
