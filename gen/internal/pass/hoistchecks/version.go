package hoistchecks

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Version turns each run of Prechecks into a branch to a cold copy of the code that they stand for, and drops the
// Implied checks from the usual path. The cold copy is scalar, has all its checks, and ends in a panic:
//
//	if !(n <= len(y)) { for i := range n { check(i < len(y)); y[i]++ } }
//	for i := range n { y[i]++ }
//
// Prechecks inside a marked loop stay, with its Implied checks, for the vectoriser. Its scalar loop is their cold copy.
func Version(f *ir.Func) *ir.Func {
	if !f.Body.Has(func(v *ir.Value) bool { return v.Op == ir.Precheck || v.Op == ir.Implied }) {
		return f
	}
	v := &versioner{Copier: simplify.NewCopier(f), lastUser: map[*ir.Value]*ir.Value{}, branches: map[*ir.Value]ir.Guards{}}
	f.Body.Walk(v.noteUser)
	v.Visit = v.visit
	return simplify.Run(v.Run(f))
}

type versioner struct {
	*ir.Copier
	lastUser map[*ir.Value]*ir.Value // the last Implied that each Precheck guards
	branches map[*ir.Value]ir.Guards // what has taken each Precheck's place
	marked   *ir.Value               // the marked loop around, if it keeps its Prechecks
}

func (v *versioner) noteUser(op *ir.Value) {
	for _, g := range op.Guards {
		if op.Op == ir.Implied && g.At.Op == ir.Precheck && !g.All {
			v.lastUser[g.At] = op
		}
	}
}

func (v *versioner) visit(old *ir.Value) {
	switch {
	case old.Op == ir.Precheck && v.lastUser[old] == nil:
	case v.marked != nil:
		v.Copy(old)
	case old.Mode == ir.Marked && old.Body().Has(ir.Precheck.Is):
		v.marked = old
		v.Copy(old)
		v.marked = nil
	case old.Op == ir.Implied:
		v.Hand(old, v.GuardsOf(old))
	case old.Op == ir.Precheck:
		if v.branches[old] == nil {
			v.branch(old)
		}
		v.Hand(old, v.branches[old])
	default:
		v.Copy(old)
	}
}

// branch adds the branch for first, and for the Prechecks that follow it with only pure operations between.
func (v *versioner) branch(first *ir.Value) {
	ops := first.Region.Ops[slices.Index(first.Region.Ops, first):]
	n := slices.IndexFunc(ops, func(op *ir.Value) bool { return !op.IsPure() && op.Op != ir.Precheck })
	var tests []*ir.Value
	ok, end := v.Bool(true), n
	for _, op := range ops[:n] {
		if op.Op != ir.Precheck {
			v.Copy(op)
		} else if user := v.lastUser[op]; user != nil {
			if len(tests) == 0 || user != v.lastUser[tests[len(tests)-1]] {
				end = max(end, 1+slices.IndexFunc(ops, func(op *ir.Value) bool { return op.Has(func(in *ir.Value) bool { return in == user }) }))
			}
			tests, ok = append(tests, op), v.Do(ir.And, ok, v.Get(op.Args[0]))
		}
	}
	guards := v.Here()
	v.Rarely(v.Do(ir.Not, ok), func() []*ir.Value {
		v.Visit = func(old *ir.Value) { copyChecked(v.Copier, old) }
		v.VisitUnder(ops[n:end])
		v.Visit = v.visit
		v.Check(first.Aux, v.Bool(false), v.Int(0), v.Int(0)) // not reached
		return nil
	}, nil)
	if here := v.Here(); here[0] != guards[0] {
		guards = here[0].At.Passed()
	}
	for _, test := range tests {
		v.branches[test] = guards
	}
}

// copyChecked is Copy for a cold copy, whose loops are scalar.
func copyChecked(c *ir.Copier, old *ir.Value) {
	if Restore(c, old) {
		return
	}
	c.Copy(old)
	if old.Mode == ir.Marked {
		c.Get(old.Final).Owner.Mode = ir.Plain
	}
}

// Restore copies an Implied as the Check that it was, and a Precheck as nothing. It reports whether old is one of them.
func Restore(c *ir.Copier, old *ir.Value) bool {
	if old.Op == ir.Implied {
		c.HandTo(old, c.OpAux(ir.Check, old.Type, old.Aux, c.GetAll(old.Args)...))
	}
	return old.Op == ir.Implied || old.Op == ir.Precheck
}
