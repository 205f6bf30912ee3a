package simplify

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/shapes"
)

// byteField returns the 32-bit lanes and the byte of them that v is, if it is one.
func byteField(v *ir.Value) (words *ir.Value, index int, ok bool) {
	masked := v.Op == ir.And && v.Args[1].Is(math.MaxUint8)
	if masked {
		v = v.Args[0]
	}
	if v.Op == ir.ShrU {
		if count, isConst := v.Args[1].Bits(); isConst && count%8 == 0 && (masked || count == 24) {
			return v.Args[0], int(count / 8), true
		}
	}
	return v, 0, masked
}

// weightedFields computes a sum of the bytes of 32-bit lanes, each times a constant, as in a colour
// conversion, with one paired multiply for the even bytes and one for the odd. It returns nil for other sums.
func weightedFields(c *ir.Copier, old *ir.Value) *ir.Value {
	rest := shapes.Decompose(old)
	var words *ir.Value
	var weights [4]int64
	before := len(rest.Terms)
	rest.Terms = slices.DeleteFunc(rest.Terms, func(t shapes.Term) bool {
		from, index, ok := byteField(t.Value)
		if ok = ok && (words == nil || words == from) && weights[index] == 0 && t.Scale == int64(int16(t.Scale)); ok {
			words, weights[index] = from, t.Scale
		}
		return ok
	})
	if before-len(rest.Terms) < 3 {
		return nil
	}
	t := ir.I16.Vector(2 * old.Type.Lanes)
	sum, halves := rest.Build(c.Builder, old.Type, c.Get), c.Op(ir.Bitcast, t, c.Get(words))
	for parity, bytes := range []*ir.Value{c.DoInt(ir.And, halves, math.MaxUint8), c.DoInt(ir.ShrU, halves, 8)} {
		pair := []uint64{uint64(weights[parity]), uint64(weights[parity+2])}
		sum = c.OpAux(ir.DotAdd, old.Type, ir.DotSignedX|ir.DotSignedY, sum, bytes, c.Lanes(t, slices.Repeat(pair, old.Type.Lanes)))
	}
	return sum
}
