// Package stripmine cuts a marked loop into strips where an index wraps around, as in key[i%len(key)], a ring buffer, or
// "j++; if j == n { j = 0 }". Within a strip the remainder is linear and the quotient invariant, so nothing is divided or gathered:
//
//	for i < end { stop := min(end, i + m - r); for j := i; j < stop; j++ { ... r + (j-i) ... }; i, r = stop, 0 }
//
// Where the strips would be short, the source's loop runs. Small powers of two are left to the vectoriser's shuffles.
package stripmine

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Run returns f with its loops cut.
func Run(f *ir.Func) *ir.Func {
	found := map[*ir.Value][]*wrap{}
	f.Body.Walk(func(v *ir.Value) {
		if v.Mode != ir.Marked || !v.IsFree() || v.Body().Has((*ir.Value).IsLoop) {
			return
		}
		if wraps := findWraps(v.Body()); len(wraps) > 0 && len(wraps) <= maxWraps {
			found[v] = wraps
		}
	})
	if len(found) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if wraps := found[old]; wraps != nil {
			(&cutter{c, old, wraps}).cut()
		} else {
			c.Copy(old)
		}
	}
	return simplify.Run(c.Run(f))
}

type cutter struct {
	*ir.Copier
	loop  *ir.Value
	wraps []*wrap
}

// far is a bound below which two numbers can be added.
const far = 1 << 62

func (c *cutter) cut() {
	start, end, inits := c.Get(c.loop.Start()), c.Get(c.loop.End()), c.GetAll(c.loop.Carried())
	first, trips := affine.At(c.Copier, c.loop.Body(), start), c.Do(ir.Sub, c.Do(ir.MaxS, start, end), start)
	within := func(v *ir.Value, least int64) *ir.Value { return c.DoInt(ir.LtU, c.DoInt(ir.Sub, v, least), far-least) }
	pays := c.Bool(true)
	for _, w := range c.wraps {
		modulus := w.modulus.Build(c.Builder, start.Type, c.Get)
		starts := c.Do(ir.And, within(modulus, w.leastStrip), within(trips, w.leastStrip))
		if w.slot < 0 {
			pays = c.Do(ir.And, pays, c.Do(ir.And, starts, within(first.Value(w.dividend), 0)))
		} else {
			pays = c.Do(ir.And, pays, c.Do(ir.And, starts, c.Do(ir.LtU, inits[w.slot], modulus)))
		}
	}
	c.SetAll(c.loop.Defs(), c.If(pays, func() []*ir.Value { return c.strips(start, end, inits) }, func() []*ir.Value {
		loop := c.CopyFor(c.loop, start, end, inits)
		loop.Mode, loop.Auto = ir.Plain, false
		return loop.Defs()
	}))
}

// strips adds a loop that carries the source's values, its counter, and for each wrap a quotient and a remainder.
func (c *cutter) strips(start, end *ir.Value, inits []*ir.Value) []*ir.Value {
	n, state := len(inits), append(slices.Clone(inits), start)
	var moduli []*ir.Value
	for _, w := range c.wraps {
		modulus := w.modulus.Build(c.Builder, start.Type, c.Get)
		moduli = append(moduli, modulus)
		if w.slot >= 0 {
			state = append(state, c.Int(0), inits[w.slot])
			continue
		}
		x := affine.At(c.Copier, c.loop.Body(), start).Value(w.dividend)
		state = append(state, c.Do(ir.DivU, x, modulus), c.Do(ir.RemU, x, modulus))
	}
	return c.Loop(state, func(carried []*ir.Value) []*ir.Value {
		from, parts := carried[n], carried[n+1:]
		length := c.Do(ir.Sub, end, from)
		for k, modulus := range moduli {
			length = c.Do(ir.MinS, length, c.Do(ir.Sub, modulus, parts[2*k+1]))
		}
		strip := c.For(c.Int(0), length, 1, carried[:n], func(j *ir.Value, values []*ir.Value) []*ir.Value {
			return c.iteration(from, j, values, parts)
		})
		strip.InheritMark(c.loop)
		strip.Transforms |= ir.RangeSplit

		next := append(slices.Clone(strip.Results), c.Do(ir.Add, from, strip.Final))
		if len(c.loop.Exits()) > 0 {
			c.Exit(c.Do(ir.LtS, strip.Final, length), append(slices.Clone(next), parts...)...)
		}
		for k, w := range c.wraps {
			moved := c.Do(ir.Add, parts[2*k+1], length)
			wraps := c.Do(ir.Eq, moved, moduli[k])
			remainder := c.Do(ir.Select, wraps, c.Int(0), moved)
			next = append(next, c.Do(ir.Add, parts[2*k], c.Convert(ir.ZExt, ir.I64, wraps)), remainder)
			if w.slot >= 0 {
				next[w.slot] = remainder
			}
		}
		c.Exit(c.Do(ir.LeS, end, next[n]), next...)
		return next
	}).Results[:n+1]
}

// iteration adds the body for iteration j of the strip that starts at from.
func (c *cutter) iteration(from, j *ir.Value, values, parts []*ir.Value) []*ir.Value {
	body, known := c.loop.Body(), map[*ir.Value]*ir.Value{}
	c.Set(body.Index, c.Do(ir.Add, from, j))
	c.SetAll(body.Params, values)
	for k, w := range c.wraps {
		remainder := c.Do(ir.Add, parts[2*k+1], j)
		for _, v := range w.quotients {
			known[v] = parts[2*k]
		}
		for _, v := range w.remainders {
			known[v] = remainder
		}
		if w.slot >= 0 {
			c.Set(body.Params[w.slot], remainder)
		}
	}
	outer := c.Visit
	c.Visit = func(old *ir.Value) {
		if v := known[old]; v != nil {
			c.Set(old, v)
		} else {
			c.Copy(old)
		}
	}
	next := c.Inline(body)
	c.Visit = outer
	for _, w := range c.wraps {
		if w.slot >= 0 {
			next[w.slot] = values[w.slot] // the loop around it moves it on
		}
	}
	return next
}
