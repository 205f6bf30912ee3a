package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// fuser turns the sums of products of a Fast function into FMAs.
type fuser struct {
	*ir.Copier
	uses       []int
	summed     []int  // how many of a value's uses are sums and differences
	stored     []int  // and how many are stores
	chained    []bool // a scalar that waits for what the previous iteration of its loop left in a float
	foldsLoads bool
}

func isSum(v *ir.Value) bool { return v.Op == ir.FAdd || v.Op == ir.FSub }

func newFuser(c *ir.Copier, f *ir.Func, foldsLoads bool) *fuser {
	u := &fuser{Copier: c, uses: f.Uses(), summed: make([]int, f.NumValues()), stored: make([]int, f.NumValues()), foldsLoads: foldsLoads}
	u.chained = make([]bool, f.NumValues())
	f.Body.Walk(func(v *ir.Value) {
		u.findChains(v)
		if isSum(v) {
			u.summed[v.Args[0].ID]++
			u.summed[v.Args[1].ID]++
		} else if v.Op == ir.Store {
			u.stored[v.Args[2].ID]++
		}
	})
	return u
}

// busyChains is the number of independent sums from which a scalar loop is bound by throughput, and not by latency.
const busyChains = 4

// findChains marks v if it is on a chain, and the floats that start chains if it is a scalar loop with few of them.
// A kernel has other items to run while one waits.
func (u *fuser) findChains(v *ir.Value) {
	if !v.IsLoop() {
		u.chained[v.ID] = slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return u.chained[arg.ID] && arg.Region.Loop() == v.Region.Loop() })
		return
	}
	floats := slices.DeleteFunc(slices.Clone(v.Body().Params), func(p *ir.Value) bool { return !p.Type.Kind.IsFloat() || p.Type.IsVector() })
	for _, param := range floats {
		u.chained[param.ID] = len(floats) < busyChains && v.Mode == ir.Plain && u.Func.Kernel == nil
	}
}

// lengthensChain reports whether only the addend waits for the previous iteration. An FMA takes 4 cycles, and most cores add in 2 or 3.
func (u *fuser) lengthensChain(product, addend *ir.Value) bool {
	return !addend.Type.IsVector() && u.chained[addend.ID] && !u.chained[product.ID]
}

// isFusable reports whether v is a product that sum may take in. Nothing else may need it rounded.
func (u *fuser) isFusable(v, sum *ir.Value) bool {
	return v.Op == ir.FMul && u.uses[v.ID] == u.summed[v.ID] && !inLoopWithout(sum, v)
}

// fuse returns sum as FMAs, or nil.
func (u *fuser) fuse(sum *ir.Value) *ir.Value {
	if v := u.chain(sum); v != nil {
		return v
	}
	// The later product is fused, which leaves the earlier one off the critical path.
	for _, i := range []int{1, 0} {
		product, addend := sum.Args[i], sum.Args[1-i]
		if u.isFusable(product, sum) && !u.onlyMovesMemory(sum, product, addend) && !u.lengthensChain(product, addend) {
			return u.multiplyAdd(product, subtracts(sum, i), u.term(sum, 1-i))
		}
	}
	return nil
}

// chain turns a sum of products and a further term into FMAs alone. The term must be at hand early, which an accumulator is not.
func (u *fuser) chain(sum *ir.Value) *ir.Value {
	for i, products := range sum.Args {
		if term := sum.Args[1-i]; isSum(products) && (term.Op == ir.Load || inLoopWithout(sum, term)) && u.allProducts(products, sum, maxChain) {
			return u.addAll(products, subtracts(sum, i), u.term(sum, 1-i))
		}
	}
	return nil
}

// maxChain is the most products in a chain, enough for a distance in four dimensions.
const maxChain = 4

func (u *fuser) allProducts(v, sum *ir.Value, most int) bool {
	if !isSum(v) {
		return u.isFusable(v, sum)
	}
	return most > 1 && u.uses[v.ID] == 1 && u.isFusable(v.Args[1], sum) && u.allProducts(v.Args[0], sum, most-1)
}

func (u *fuser) addAll(v *ir.Value, negate bool, addend *ir.Value) *ir.Value {
	if !isSum(v) {
		return u.multiplyAdd(v, negate, addend)
	}
	return u.addAll(v.Args[0], negate, u.multiplyAdd(v.Args[1], negate != subtracts(v, 1), addend))
}

// onlyMovesMemory reports whether sum goes from two loads straight to a store. An FMA can read only one of them
// from memory, so it saves no instruction, and on AMD its third operand competes with the store for a port.
func (u *fuser) onlyMovesMemory(sum, product, addend *ir.Value) bool {
	isOperand := func(v *ir.Value) bool { return v.Op == ir.Load && u.uses[v.ID] == 1 }
	return u.foldsLoads && sum.Type.IsVector() && u.stored[sum.ID] == u.uses[sum.ID] &&
		isOperand(addend) && (isOperand(product.Args[0]) || isOperand(product.Args[1]))
}

func subtracts(sum *ir.Value, i int) bool { return sum.Op == ir.FSub && i == 1 }

// term returns what operand i contributes to sum.
func (u *fuser) term(sum *ir.Value, i int) *ir.Value {
	return u.negatedIf(subtracts(sum, i), u.Get(sum.Args[i]))
}

func (u *fuser) negatedIf(negate bool, v *ir.Value) *ir.Value {
	if negate {
		return u.Do(ir.FNeg, v)
	}
	return v
}

func (u *fuser) multiplyAdd(product *ir.Value, negate bool, addend *ir.Value) *ir.Value {
	return u.Do(ir.FMA, u.negatedIf(negate, u.Get(product.Args[0])), u.Get(product.Args[1]), addend)
}
