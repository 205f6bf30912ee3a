// Package unrollcounted unrolls the smallest scalar loops, and tests their counter once for all the copies. Such a loop, as one that
// looks each byte up in a table until it finds one, is bound by the branches that a core can predict in a cycle.
// A loop that adds long numbers is unrolled too, since its counter's test would overwrite the carry flag.
//
//	for ; i < end-3; i += 4 { body(i); body(i+1); body(i+2); body(i+3) }
//	for ; i < end; i++ { body(i) }
package unrollcounted

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/carry"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

const (
	copies       = 4
	maxWork      = 8  // operations of one iteration
	maxCarryWork = 16 // of which a link of the chain takes 7
)

// Run returns f with those loops unrolled. It leaves inner loops and the remainders of vector loops, which are often short.
func Run(f *ir.Func) *ir.Func {
	if f.Kernel != nil || !f.Body.Has(isCandidate) {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if isCandidate(old) {
			unroll(c, old)
		} else {
			c.Copy(old)
		}
	}
	return ir.Prune(c.Run(f))
}

func isCandidate(v *ir.Value) bool {
	if v.Op != ir.For || v.Mode != ir.Plain || v.Aux != 1 || v.Region.Loop() != nil || !v.IsFree() || v.Start().Op != ir.Const {
		return false
	}
	if start, _ := v.Start().Int(); start < 0 || start > ir.MaxLength {
		return false
	}
	return isSmall(v) || passesCarry(v)
}

// passesCarry reports whether a short loop adds or subtracts numbers of many words. The copies then pass the carry on in the flag.
func passesCarry(loop *ir.Value) bool {
	body := loop.Body()
	return carry.Passed(loop) == 1 && body.Size() <= maxCarryWork &&
		!body.Has(func(op *ir.Value) bool {
			return op.Regions != nil || op.Op == ir.Exit || op.Op == ir.Check || op.Op == ir.Alloca
		})
}

func isSmall(v *ir.Value) bool {
	if v.Body().Size() > maxWork {
		return false
	}
	// A loop with arms is bound by its taken branches, and one with a slow operation by that.
	return !v.Body().Has(func(op *ir.Value) bool {
		isSlow := op.Op == ir.Mul && op.Args[1].Op != ir.Const || op.Op.IsDivision() || op.Type.Kind.IsFloat() || op.Op == ir.Store
		return op.Regions != nil || isSlow || op.Op == ir.Alloca || op.Accessed().IsVector()
	})
}

// unroll adds the two loops. The first carries a further value, by which an exit says in which iteration it was taken.
func unroll(c *ir.Copier, old *ir.Value) {
	body, start, end := old.Body(), c.Get(old.Start()), c.Get(old.End())
	stop, last := c.DoInt(ir.Sub, c.Do(ir.MaxS, start, end), copies-1), len(old.Results)
	main := c.For(start, stop, copies, append(c.GetAll(old.Carried()), start), func(i *ir.Value, carried []*ir.Value) []*ir.Value {
		values := carried[:last]
		for k := range int64(copies) {
			c.Set(body.Index, c.DoInt(ir.Add, i, k))
			c.SetAll(body.Params, values)
			values = iteration(c, body)
		}
		return append(slices.Clone(values), start)
	})
	main.Auto = old.Auto
	c.SetAll(old.Defs(), c.If(exited(c, main, stop), func() []*ir.Value { return main.Results }, func() []*ir.Value {
		rest := c.CopyFor(old, main.Final, end, main.Results[:last])
		rest.Mode = ir.Short
		return rest.Defs()
	}))
}

func exited(c *ir.Copier, loop, stop *ir.Value) *ir.Value {
	if len(loop.Exits()) == 0 {
		return c.Bool(false)
	}
	return c.Do(ir.LtS, loop.Final, stop)
}

// iteration copies body, whose counter and parameters are set, and adds the counter to the values of its exits.
func iteration(c *ir.Copier, body *ir.Region) []*ir.Value {
	outer := c.Visit
	defer func() { c.Visit = outer }()
	c.Visit = func(old *ir.Value) {
		if old.Op == ir.Exit {
			c.HandTo(old, c.Exit(c.Get(old.Cond()), append(c.GetAll(old.Carried()), c.Get(body.Index))...))
		} else {
			c.Copy(old)
		}
	}
	return c.Inline(body)
}
