package emit

import (
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// dots returns the sum of some old products, which lies in r, as one chain of DotAdds. It reports whether their factors are narrow enough.
func (e *emitter) dots(products []*ir.Value, r ranges.Range, total ir.Kind) (partial, bool) {
	ofBytes := func(v *ir.Value) bool {
		_, ok := e.plan.ByteFactors(v)
		return ok
	}
	ofShorts := func(v *ir.Value) bool {
		return ir.All(v.Args, func(x *ir.Value) bool { return e.plan.Ranges.Of(x).In(ranges.Full(ir.I16)) })
	}
	k, lanes := ir.I16, e.lanes/2
	switch {
	case e.lanes%4 == 0 && ir.All(products, ofBytes):
		// The registers of a vector iteration join the chain too, which saves an addition each.
		k, lanes = ir.I8, e.lanes/4
		if one := e.perRegister(ir.I32); lanes%one == 0 {
			lanes = one
		}
	case e.lanes%2 != 0 || !ir.All(products, ofShorts), len(products) > 1 && r.In(ranges.Full(ir.I16)):
		return partial{}, false
	}
	r = r.Times(ranges.Exactly(int64(e.lanes / lanes)))
	if total > ir.I32 && !r.In(ranges.Full(ir.I32)) {
		return partial{}, false
	}
	sum, n := e.Const(ir.I32.Vector(lanes), 0), lanes*ir.I32.Size()/k.Size()
	for _, product := range products {
		signs := int64(ir.DotSignedX | ir.DotSignedY)
		if k == ir.I8 {
			signs, _ = e.plan.ByteFactors(product)
		}
		x, y := e.Convert(ir.Trunc, k, e.vector(product.Args[0])), e.Convert(ir.Trunc, k, e.vector(product.Args[1]))
		x = e.contribution(x, e.Const(x.Type, 0))
		for first := 0; first < e.lanes; first += n {
			sum = e.OpAux(ir.DotAdd, sum.Type, signs, sum, e.Slice(x, first, n), e.Slice(y, first, n))
		}
	}
	return partial{sum, r}, true
}
