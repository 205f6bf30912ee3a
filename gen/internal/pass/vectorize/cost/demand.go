package cost

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// demand holds how many low bytes of each value of a loop's body are needed. It foresees what later passes do:
// a value that only dropped checks use, or that folds into an address, is absent, and one that is cut off is computed narrow.
type demand map[*ir.Value]int

const allBytes = 8

// demandOf finds the demand in the body of loop. Dropped matches the checks and exits that the loop will not make.
func demandOf(loop *ir.Value, dropped func(*ir.Value) bool) demand {
	d := demand{}
	for _, out := range loop.Body().Out {
		d.need(out, allBytes)
	}
	d.region(loop.Body(), dropped)
	return d
}

func (d demand) need(v *ir.Value, bytes int) {
	d[v] = max(d[v], min(bytes, max(v.Type.Kind.Size(), 1)))
}

func (d demand) needAll(values []*ir.Value, bytes int) {
	for _, v := range values {
		d.need(v, bytes)
	}
}

func (d demand) region(r *ir.Region, dropped func(*ir.Value) bool) {
	for _, v := range slices.Backward(r.Ops) {
		switch {
		case dropped(v):
		case v.Regions != nil:
			d.nested(v, dropped)
		case v.Op.IsCheck(), v.Op == ir.Exit:
			d[v] = 1
			d.need(v.Args[condition(v)], 1)
		case v.Op.Writes() || v.Op.Reads() && d[v] > 0:
			d.need(v, allBytes)
			d.need(v.Args[0].Root(), allBytes)
			d.needAll(v.Args[2:], allBytes)
			for _, t := range affine.Decompose(v.Args[1]).Terms {
				d.need(t.Value, allBytes)
			}
		case d[v] == 0:
		case keepsLowBytes(v):
			d.needAll(v.Args, d[v])
		default:
			d.needAll(v.Args, allBytes)
		}
	}
}

func (d demand) nested(v *ir.Value, dropped func(*ir.Value) bool) {
	d[v] = 1
	d.needAll(v.Args, allBytes)
	for _, inner := range v.Regions {
		for k, out := range inner.Out {
			if v.Op == ir.If {
				d.need(out, d[v.Results[k]])
			} else {
				d.need(out, allBytes)
			}
		}
		d.region(inner, dropped)
	}
}

// condition returns the position of the condition among the arguments of a check or an Exit.
func condition(v *ir.Value) int {
	if v.Op == ir.Exit {
		return len(v.Args) - 1
	}
	return 0
}

// keepsLowBytes reports whether the low bytes of v follow from the low bytes of its operands.
func keepsLowBytes(v *ir.Value) bool {
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.AndNot, ir.Not, ir.Neg, ir.Shl, ir.Select, ir.Trunc, ir.SExt, ir.ZExt:
		return v.Type.Kind.IsInt()
	}
	return false
}
