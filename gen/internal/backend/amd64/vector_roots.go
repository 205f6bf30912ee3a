package amd64

import "github.com/lanes/lanes/gen/internal/ir"

const exponentUnit = 1 << 23

// dividerBound is the most float operations for each root with which a region still waits for the divider.
const dividerBound = 24

// estimateRoots computes x / sqrt(y) of float32 vectors without the divider, where fast allows it and that is the bottleneck.
// AVX2's estimate is too rough: to refine it within 3 ULP takes longer than to divide.
func (l *level) estimateRoots(f *ir.Func) *ir.Func {
	if !f.Fast || !l.evex {
		return f
	}
	uses, slack := f.Uses(), map[*ir.Region]int{}
	byRoot := func(v *ir.Value) bool {
		return v.Op == ir.FDiv && v.Type.IsVector() && v.Type.Kind == ir.F32 &&
			v.Args[1].Op == ir.FSqrt && v.Args[1].Region == v.Region && uses[v.Args[1].ID] == 1
	}
	if !f.Body.Has(byRoot) {
		return f
	}
	f.Body.Walk(func(v *ir.Value) {
		if byRoot(v) {
			slack[v.Region] += dividerBound
		} else if v.Type.IsVector() && v.Type.Kind.IsFloat() && v.Op.Lanewise() {
			slack[v.Region]--
		}
	})
	c := ir.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if !byRoot(old) || slack[old.Region] < 0 {
			c.Copy(old)
			return
		}
		x, quotient := old.Args[0], inverseRoot(c.Builder, c.Get(old.Args[1].Args[0]))
		if bits, fixed := x.Bits(); !fixed || bits != ir.F32.FloatBits(1) {
			quotient = c.Do(ir.FMul, c.Get(x), quotient)
		}
		c.Set(old, quotient)
	}
	return ir.Prune(c.Run(f))
}

// inverseRoot refines the hardware's estimate by one Newton step. The divider takes the lanes that are not positive and normal.
func inverseRoot(b *ir.Builder, y *ir.Value) *ir.Value {
	number := func(x float64) *ir.Value { return b.Float(y.Type, x) }
	refined := func() []*ir.Value {
		estimate := b.Do(ir.FInverseRoot, y)
		miss := b.Do(ir.FMA, b.Do(ir.FNeg, b.Do(ir.FMul, y, estimate)), estimate, number(1))
		return []*ir.Value{b.Do(ir.FMA, b.Do(ir.FMul, estimate, number(0.5)), miss, estimate)}
	}
	// One more in the exponent takes Inf and NaN into the sign, and -Inf round to 0.
	raised := b.DoInt(ir.Add, b.Convert(ir.Bitcast, ir.I32, y), exponentUnit)
	normal := b.Do(ir.LtS, b.Const(raised.Type, 2*exponentUnit-1), raised)
	return b.Rarely(b.Do(ir.Not, b.All(normal)), func() []*ir.Value {
		return []*ir.Value{b.Do(ir.Select, normal, refined()[0], b.Do(ir.FDiv, number(1), b.Do(ir.FSqrt, y)))}
	}, refined)[0]
}
