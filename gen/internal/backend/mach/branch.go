package mach

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

const coldWeight = 1.0 / 4096

// assign makes each of values the matching one of from, on the current path.
func (b *Builder) assign(values, from []*ir.Value) {
	b.rebind(values, b.current(from))
}

// branch goes to yes if cond holds and to no otherwise.
func (b *Builder) branch(cond *ir.Value, yes, no *label) {
	for b.stands[cond] != nil {
		cond = b.stands[cond]
	}
	switch {
	case cond.Is(0):
		b.jump(no)
	case cond.Op == ir.Const:
		b.jump(yes)
	case cond.Op == ir.Not:
		b.branch(cond.Args[0], no, yes)
	case b.splits(cond):
		b.shortCircuit(cond, yes, no)
	default:
		in := b.selector.Test(cond)
		in.test = b.caseTestOf(cond)
		b.fork(in, yes, no)
	}
}

func (b *Builder) splits(cond *ir.Value) bool {
	return b.Absorbs(cond, ir.And) || b.Absorbs(cond, ir.Or) || b.Absorbs(cond, ir.AndNot)
}

func (b *Builder) shortCircuit(cond *ir.Value, yes, no *label) {
	second := b.newLabel()
	if cond.Op == ir.Or {
		b.branch(cond.Args[0], yes, second)
	} else {
		b.branch(cond.Args[0], second, no)
	}
	if cond.Op == ir.AndNot {
		yes, no = no, yes
	}
	if b.enter(second) {
		b.branch(cond.Args[1], yes, no)
	}
}

// leave lowers an Exit, and goes to stay if it is not taken.
func (b *Builder) leave(exit *ir.Value, stay *label) {
	loop := exit.Region.Owner
	b.assign(loop.Results, exit.Carried())
	if loop.Op == ir.For {
		b.Define(loop.Final, b.Reg(loop.Body().Index))
	}
	b.branch(exit.Cond(), b.exit, stay)
}

func rolesOf(v *ir.Value) [2]ir.Role { return [2]ir.Role{v.Regions[0].Role, v.Regions[1].Role} }

func (b *Builder) armLabels(roles [2]ir.Role, values []*ir.Value) [2]*label {
	arms := [2]*label{b.newLabel(values...), b.newLabel(values...)}
	for k, arm := range arms {
		switch {
		case roles[k] == ir.Cold:
			arm.cold++
			arm.weight *= coldWeight
		case roles[1-k] != ir.Cold:
			arm.weight /= 2
		}
	}
	return arms
}

// These bound a chain of Ifs that branch straight to one another. Each label in it takes the results of all before it.
const (
	maxThreaded        = 16
	maxThreadedResults = 64
)

// conditional lowers the If that ops starts with, and returns the operations that remain.
// Where its result decides the If or Exit that comes next, each arm branches there by itself.
func (b *Builder) conditional(ops []*ir.Value, tail func()) []*ir.Value {
	v, outer := ops[0], b.place
	arms := b.armLabels(rolesOf(v), nil)
	b.branch(v.Cond(), arms[0], arms[1])
	var results []*ir.Value
	for threaded := 0; ; threaded++ {
		b.place = outer
		results = slices.Concat(results, v.Results)
		next, rest := b.decided(v, ops[1:])
		if threaded == maxThreaded || threaded > 0 && len(results) > maxThreadedResults {
			next, rest = nil, ops[1:]
		}
		if next == nil && len(rest) == 0 && tail != nil {
			b.arms(v, arms, tail)
			return nil
		}
		if next == nil || next.Op == ir.Exit {
			join := b.newLabel(results...)
			if next == nil {
				b.arms(v, arms, func() { b.jump(join) })
			} else {
				b.arms(v, arms, func() { b.leave(next, join) })
				rest = rest[1:]
			}
			b.enter(join)
			return rest
		}
		after := b.armLabels(rolesOf(next), results)
		b.arms(v, arms, func() { b.branch(next.Cond(), after[0], after[1]) })
		v, arms, ops = next, after, rest
	}
}

func (b *Builder) arms(v *ir.Value, labels [2]*label, tail func()) {
	order := []int{0, 1}
	if isCase(v) || b.loop != nil && b.loop.Scalar && isElseIf(v) { // the tests then follow one another, and only the one that matches jumps
		order = []int{1, 0}
	}
	for _, k := range order {
		r := v.Regions[k]
		if !b.enter(labels[k]) {
			continue
		}
		b.region(r.Ops, func() {
			b.assign(v.Results, r.Out)
			for i, result := range v.Results {
				b.stands[result] = r.Out[i]
			}
			b.begin(true)
			tail()
		})
	}
}

// isCase reports whether the If v compares a value with a constant, and its second arm goes on to compare it with another.
func isCase(v *ir.Value) bool {
	subject := func(v *ir.Value) *ir.Value {
		if cond := v.Cond(); cond.Op == ir.Eq && cond.Args[1].Op == ir.Const {
			return cond.Args[0]
		}
		return nil
	}
	next := nextTest(v)
	return subject(v) != nil && next != nil && subject(next) == subject(v)
}

// isElseIf reports whether the If v has a short first arm, and another test in its second.
func isElseIf(v *ir.Value) bool {
	const short = 6
	return v.Regions[0].Size() <= short && nextTest(v) != nil
}

// nextTest returns the If that the second arm of v starts with, or nil.
func nextTest(v *ir.Value) *ir.Value {
	rest := v.Regions[1].Ops
	i := slices.IndexFunc(rest, func(op *ir.Value) bool { return !op.IsPure() })
	if i < 0 || rest[i].Op != ir.If {
		return nil
	}
	return rest[i]
}

// decided returns the If or Exit that directly follows v and branches on one of its results,
// and the operations from there on. If there is none it returns nil and rest.
func (b *Builder) decided(v *ir.Value, rest []*ir.Value) (*ir.Value, []*ir.Value) {
	var negation *ir.Value
	for i, next := range rest {
		switch {
		case next.Op == ir.Const || next.Op == ir.Data:
			continue
		case next.Op == ir.Not && negation == nil && next.Args[0].Owner == v && b.UsedOnce(next):
			negation = next
			continue
		case next.Op != ir.If && next.Op != ir.Exit:
		case next.Cond() == negation, negation == nil && next.Cond().Owner == v:
			return next, rest[i:]
		}
		break
	}
	return nil, rest
}
