package narrow

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// demand holds, by ID, how many low bits of each value anything looks at.
type demand struct {
	bits    []int
	changed bool
}

// maxRounds is when all that is carried counts as needed whole. A round passes demand along only one step of a delay line.
const maxRounds = 32

func demandOf(f *ir.Func) []int {
	d := &demand{bits: make([]int, f.NumValues()), changed: true}
	d.all(f.Body.Out)
	for round := 0; d.changed; round++ {
		if round == maxRounds {
			f.Body.Walk(func(v *ir.Value) { d.all(v.Results) })
		}
		d.changed = false
		d.region(f.Body)
	}
	return d.bits
}

func (d *demand) need(v *ir.Value, n int) {
	n = min(n, v.Type.Kind.Bits())
	if n > d.bits[v.ID] {
		d.bits[v.ID], d.changed = n, true
	}
}

func (d *demand) all(values []*ir.Value) {
	for _, v := range values {
		d.need(v, v.Type.Kind.Bits())
	}
}

func (d *demand) like(values, partners []*ir.Value) {
	for k, partner := range partners {
		d.need(values[k], d.bits[partner.ID])
	}
}

func (d *demand) region(r *ir.Region) {
	for _, v := range slices.Backward(r.Ops) {
		d.op(v)
		for _, inner := range v.Regions {
			d.region(inner)
		}
	}
}

// keepsLowBits reports whether the low bits of v follow from as many low bits of its operands.
func keepsLowBits(v *ir.Value) bool {
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.AndNot, ir.Neg, ir.Not, ir.Select, ir.Shuffle:
		return true
	}
	_, constant := shiftCount(v)
	return v.Op == ir.Shl && constant
}

func shiftCount(v *ir.Value) (int, bool) {
	if v.Op != ir.Shl && v.Op != ir.ShrS && v.Op != ir.ShrU {
		return 0, false
	}
	count, ok := v.Args[1].Bits()
	return int(count), ok && count < uint64(v.Type.Kind.Bits())
}

func (d *demand) op(v *ir.Value) {
	n := d.bits[v.ID]
	count, shifts := shiftCount(v)
	switch {
	case v.Op == ir.If:
		d.like(v.Regions[0].Out, v.Results)
		d.like(v.Regions[1].Out, v.Results)
	case v.IsLoop():
		d.like(v.Body().Params, v.Results)
		d.like(v.Results, v.Body().Params)
		d.like(v.Args, v.Results)
		d.like(v.Body().Out, v.Results)
	case v.Op == ir.Exit:
		d.like(v.Args, v.Region.Params)
	case !v.Type.IsVector() || !v.Type.Kind.IsInt():
		d.all(v.Args)
	case shifts && v.Op != ir.Shl:
		d.need(v.Args[0], n+count)
	case keepsLowBits(v) || v.Op == ir.Trunc || v.Op == ir.SExt || v.Op == ir.ZExt:
		if mask, ok := v.Args[len(v.Args)-1].Bits(); ok && v.Op == ir.And {
			n = min(n, bits.Len64(mask))
		}
		for _, arg := range v.Args {
			d.need(arg, n)
		}
	default:
		d.all(v.Args)
	}
}
