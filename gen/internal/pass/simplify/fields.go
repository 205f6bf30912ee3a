package simplify

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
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
// conversion, with one paired multiply for the even bytes and one for the odd, or one for all four.
// It returns nil for other sums.
func weightedFields(c *ir.Copier, old *ir.Value, multipliesBytes bool) *ir.Value {
	rest := affine.Decompose(old)
	var words *ir.Value
	var weights [4]int64
	before := len(rest.Terms)
	rest.Terms = slices.DeleteFunc(rest.Terms, func(t affine.Term) bool {
		from, index, ok := byteField(t.Value)
		ok = ok && (words == nil || words == from) && weights[index] == 0 && t.Scale == int64(int16(t.Scale))
		if ok {
			words, weights[index] = from, t.Scale
		}
		return ok
	})
	if before-len(rest.Terms) < 3 {
		return nil
	}
	if multipliesBytes {
		if sum := weightedBytes(c, rest, c.Get(words), weights); sum != nil {
			return sum
		}
	}
	t := ir.I16.Vector(2 * old.Type.Lanes)
	sum, halves := rest.Build(c.Builder, old.Type, c.Get), c.Op(ir.Bitcast, t, c.Get(words))
	for parity, bytes := range []*ir.Value{c.DoInt(ir.And, halves, math.MaxUint8), c.DoInt(ir.ShrU, halves, 8)} {
		pair := []uint64{uint64(weights[parity]), uint64(weights[parity+2])}
		sum = c.OpAux(ir.DotAdd, old.Type, ir.DotSignedX|ir.DotSignedY, sum, bytes, c.Lanes(t, slices.Repeat(pair, old.Type.Lanes)))
	}
	return sum
}

// weightedBytes returns rest plus the weighted bytes of words, or nil if a pair of products could overflow 16 bits.
func weightedBytes(c *ir.Copier, rest affine.Linear, words *ir.Value, weights [4]int64) *ir.Value {
	t := ir.I8.Vector(4 * words.Type.Lanes)
	bytes, lanes := c.Op(ir.Bitcast, t, words), make([]uint64, t.Lanes)
	for i := range lanes {
		lanes[i] = uint64(weights[i%4])
	}
	x, y := bytes, c.Lanes(t, lanes)
	switch signed, unsigned := ranges.Full(ir.I8), ranges.FullUnsigned(ir.I8); {
	case ranges.PairsFitShorts(weights[:], signed, unsigned):
	case ranges.PairsFitShorts(weights[:], unsigned, signed):
		// The weights take the unsigned side, so the bytes move down by 128.
		x, y = y, c.DoInt(ir.Xor, bytes, math.MinInt8)
		rest.Const -= math.MinInt8 * (weights[0] + weights[1] + weights[2] + weights[3])
	default:
		return nil
	}
	return c.OpAux(ir.DotAdd, words.Type, ir.DotSignedY, rest.Build(c.Builder, words.Type, c.Get), x, y)
}
