package dotproducts

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/legalize"
)

// MixSigns rewrites chains of DotAdds of bytes for a target that multiplies only unsigned by signed ones.
// With lo the least value of x,
//
//	Σ x·y = Σ (x - lo)·y - Σ (-lo)·y
//
// For a nibble less 8, x - lo is the nibble. The second sum needs only y, so the rows of a matrix share it.
// Without an instruction for four products, pairs are summed in 16 bits for as long as those hold them.
func MixSigns(f *ir.Func, t *target.Target) *ir.Func {
	if !t.MultipliesBytes {
		return f
	}
	before := func(v *ir.Value) *ir.Value {
		if !legalize.IsByteDot(v) {
			return nil
		}
		return v.Args[0]
	}
	return rewriteChains(f, before, func(r *rewriter, sum *ir.Value, links []*ir.Value) *ir.Value {
		var products []product
		for _, link := range links {
			p, ok := r.oriented(link, t)
			if !ok {
				return nil
			}
			products = append(products, p)
		}
		if t.DotsBytes {
			return r.sumOf(sum, products)
		}
		for len(products) > 0 {
			n, total, shorts := 1, products[0].pairs(), ir.I16.Vector(2*sum.Type.Lanes)
			for ; n < len(products) && total.Plus(products[n].pairs()).In(ranges.Full(ir.I16)); n++ {
				total = total.Plus(products[n].pairs())
			}
			pairs := r.sumOf(r.Const(shorts, 0), products[:n])
			sum, products = r.OpAux(ir.DotAdd, sum.Type, ir.DotSignedX|ir.DotSignedY, sum, pairs, r.Const(shorts, 1)), products[n:]
		}
		return sum
	})
}

// factor is an old vector of bytes, and the numbers that they stand for.
type factor struct {
	v *ir.Value
	ranges.Range
}

// product has the factor that is to be unsigned first.
type product struct {
	x, y factor
	// share is the part of the work on y alone that falls to this product, in registers for each of its own.
	share float64
}

func (p product) pairs() ranges.Range { return p.x.Times(p.y.Range).Times(ranges.Exactly(2)) }

// cost orders the two ways round: no bias, then one that cancels an addition, and then by the work on the second sum.
func (p product) cost() float64 {
	if p.x.Lo >= 0 {
		return 0
	}
	return p.share + choose(p.x.v.Op == ir.Add && p.x.v.Args[1].Is(p.x.Lo), 0.0, 1)
}

// oriented returns the factors of a DotAdd in the cheaper of the orders that t can take.
func (r *rewriter) oriented(dot *ir.Value, t *target.Target) (best product, ok bool) {
	var factors [2]factor
	for i, v := range dot.Args[1:] {
		factors[i] = factor{v, r.ranges.Factor(dot, i)}
	}
	for i := range factors {
		p := product{factors[i], factors[1-i], r.shareOf(factors[1-i].v, t.VectorBytes)}
		takes := choose(t.DotsBytes, p.y.In(ranges.Full(ir.I8)), ranges.BytePairsFitShorts(p.x.Range, p.y.Range))
		if takes && (!ok || p.cost() < best.cost()) {
			best, ok = p, true
		}
	}
	return best, ok
}

// shareOf returns 1 for a vector that has one use and whose registers all differ, and less the more often each is used.
func (r *rewriter) shareOf(v *ir.Value, registerBytes int) float64 {
	share := 1 / float64(r.uses[v.ID])
	if v.Op == ir.Shuffle {
		distinct, all := map[string]bool{}, 0
		for picks := range slices.Chunk(v.Table, registerBytes) {
			distinct[fmt.Sprint(picks)] = true
			all++
		}
		share *= float64(len(distinct)) / float64(all)
	}
	return share
}

// sumOf returns sum plus products.
func (r *rewriter) sumOf(sum *ir.Value, products []product) *ir.Value {
	dot := func(sum, x *ir.Value, p product) *ir.Value {
		return r.OpAux(ir.DotAdd, sum.Type, ir.DotSignedY, sum, x, r.Get(p.y.v))
	}
	excess := r.Const(sum.Type, 0)
	for _, p := range products {
		if p.x.Lo < 0 {
			excess = dot(excess, r.Const(p.x.v.Type, -p.x.Lo), p)
		}
	}
	// An excess that is shared is at hand early, and to start from it saves each sum that starts from zero an instruction.
	if ir.All(products, func(p product) bool { return p.share < 1 }) {
		sum, excess = r.Do(ir.Sub, sum, excess), r.Const(sum.Type, 0)
	}
	for _, p := range products {
		sum = dot(sum, r.unsigned(r.Get(p.x.v), p.x.Range), p)
	}
	return r.Do(ir.Sub, sum, excess)
}

// unsigned returns the new x less its least value, if that is negative.
func (r *rewriter) unsigned(x *ir.Value, in ranges.Range) *ir.Value {
	switch {
	case in.Lo >= 0:
		return x
	case x.Op == ir.Shuffle && len(x.Args) == 1 && x.Args[0].Type.Lanes < x.Type.Lanes && !slices.Contains(x.Table, ir.Zero):
		return r.Shuffle(x.Table, r.unsigned(x.Args[0], in))
	case in.Lo == math.MinInt8:
		return r.DoInt(ir.Xor, x, in.Lo)
	}
	// The mask changes nothing. It shows the width to legalize, which drops it if that is plain without.
	return r.DoInt(ir.And, r.DoInt(ir.Add, x, -in.Lo), 1<<bits.Len64(uint64(in.Hi-in.Lo))-1)
}
