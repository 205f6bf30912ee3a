package countloops

import (
	"slices"
	"unicode/utf8"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// A range over a string moves by the size of each rune. It becomes two loops that take turns, of which the first is counted:
//
//	for {
//		for ; at < n && s[at] < 0x80; at++ { body }
//		if at >= n { break }
//		for limit := at + 1; at < limit; at += size { decode; if size > 1 { limit = min(at+patience, n) }; body }
//	}

// patience is how many bytes of ASCII the decoder sees before it hands back, so that other scripts stay with it.
const patience = 48

// runeLoop is a Loop that decodes a string.
type runeLoop struct {
	loop    *ir.Value
	atEnd   *ir.Value // the exit at the end of the string
	at, end *ir.Value
	decode  *ir.Value // the If whose first arm is for ASCII
}

func splitASCII(f *ir.Func) *ir.Func {
	found := map[*ir.Value]*runeLoop{}
	f.Body.Walk(func(v *ir.Value) {
		if v.Op != ir.Loop {
			return
		}
		if v.Mode == ir.Marked || f.Kernel == nil && !v.OnCores && v.IsFree() && v.AskedLanes == 0 && mayVectorize(v.Body()) {
			if l := asRuneLoop(v); l != nil {
				found[v] = l
			}
		}
	})
	if len(found) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if l := found[old]; l != nil {
			l.split(c)
		} else {
			c.Copy(old)
		}
	}
	return simplify.Run(c.Run(f))
}

func mayVectorize(body *ir.Region) bool {
	return body.Size() <= 2*maxCopied && !body.Has((*ir.Value).IsLoop)
}

// asRuneLoop matches what the front end makes of a range over a string.
func asRuneLoop(loop *ir.Value) *runeLoop {
	body := loop.Body()
	steps := slices.DeleteFunc(slices.Clone(body.Ops), func(v *ir.Value) bool { return v.IsPure() || v.Op == ir.Load })
	if len(steps) < 2 || steps[0].Op != ir.Exit || steps[1].Op != ir.If {
		return nil
	}
	more, ascii := predicate.Conjuncts(steps[0].Cond(), false), steps[1].Cond()
	if len(more) != 1 || more[0].Op != ir.LtS || ascii.Op != ir.LtU || !ascii.Args[1].Is(utf8.RuneSelf) {
		return nil
	}
	l := &runeLoop{loop: loop, atEnd: steps[0], at: more[0].X, end: more[0].Y, decode: steps[1]}
	k := slices.Index(body.Params, l.at)
	if k < 0 || body.Contains(l.end) || l.at.Type != ir.I64.Scalar() {
		return nil
	}
	step := affine.Decompose(body.Out[k]).Minus(affine.Decompose(l.at))
	if len(step.Terms) != 1 || step.Const != 0 || step.Terms[0].Scale != 1 {
		return nil
	}
	if size := step.Terms[0].Value; size.Owner != l.decode || !ir.Choices(size)[0].Is(1) {
		return nil
	}
	return l
}

// split adds the two loops in a third. Each has a last result that says whether the old loop is over.
func (l *runeLoop) split(c *ir.Copier) {
	n := len(l.loop.Results)
	outer := c.Loop(c.GetAll(l.loop.Args), func(state []*ir.Value) []*ir.Value {
		for _, phase := range []func(*ir.Copier, []*ir.Value) []*ir.Value{l.asciiLoop, l.decodingLoop} {
			results := phase(c, state)
			state = results[:n:n]
			c.Exit(results[len(results)-1], state...)
		}
		return state
	})
	c.SetLoop(l.loop, outer)
}

// iterate copies the body with the given inputs, and lets special replace its first exit and its decoder. The other exits give extra too.
func (l *runeLoop) iterate(c *ir.Copier, state, extra []*ir.Value, special func(old *ir.Value)) []*ir.Value {
	body, visit := l.loop.Body(), c.Visit
	c.SetAll(body.Params, state)
	c.Visit = func(old *ir.Value) {
		switch {
		case old == l.atEnd || old == l.decode:
			special(old)
		case old.Op == ir.Exit && old.Region == body:
			leave(c, old, extra)
		default:
			visit(old)
		}
	}
	next := c.Inline(body)
	c.Visit = visit
	return next
}

// leave copies an exit, with further values.
func leave(c *ir.Copier, exit *ir.Value, extra []*ir.Value) {
	c.HandTo(exit, c.Exit(c.Get(exit.Cond()), append(c.GetAll(exit.Carried()), extra...)...))
}

func (l *runeLoop) asciiLoop(c *ir.Copier, state []*ir.Value) []*ir.Value {
	n, over := len(state), []*ir.Value{c.Bool(true)}
	loop := c.Loop(append(state[:n:n], c.Bool(false)), func(carried []*ir.Value) []*ir.Value {
		return append(l.iterate(c, carried[:n], over, func(old *ir.Value) {
			if old == l.atEnd {
				leave(c, old, over)
				return
			}
			c.Exit(c.Do(ir.Not, c.Get(old.Cond())), append(carried[:n:n], c.Bool(false))...)
			c.SetAll(old.Results, c.Inline(old.Regions[0]))
		}), carried[n])
	})
	loop.InheritMark(l.loop)
	return loop.Results
}

// decodingLoop starts before the end of the string, and its limit never lies beyond that.
func (l *runeLoop) decodingLoop(c *ir.Copier, state []*ir.Value) []*ir.Value {
	n, k := len(state), slices.Index(l.loop.Body().Params, l.at)
	return c.Loop(append(state[:n:n], c.DoInt(ir.Add, state[k], 1), c.Bool(false)), func(carried []*ir.Value) []*ir.Value {
		at, limit := carried[k], carried[n]
		next := l.iterate(c, carried[:n], []*ir.Value{limit, c.Bool(true)}, func(old *ir.Value) {
			if old == l.atEnd {
				c.HandTo(old, c.Exit(c.Do(ir.LeS, limit, at), append(carried[:n+1:n+1], c.Bool(false))...))
				return
			}
			results := c.Rarely(c.Do(ir.Not, c.Get(old.Cond())), func() []*ir.Value {
				return append(c.Inline(old.Regions[1]), c.Do(ir.MinS, c.DoInt(ir.Add, at, patience), c.Get(l.end)))
			}, func() []*ir.Value { return append(c.Inline(old.Regions[0]), limit) })
			c.SetAll(old.Results, results)
			limit = results[len(results)-1]
		})
		return append(next, limit, carried[n+1])
	}).Results
}
