package emit

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// bitCount is a sum of population counts. Only the total matters, so it counts in whatever lanes are cheapest.
//
// Where counting takes several instructions, carry-save adders first fold an iteration's registers to a 2^n-th as many (Harley and Seal).
// The state is then the sum and n registers of bits, and the total so far is 2^n*sum + Σ 2^i*popcount(register i).
type bitCount struct {
	sum
	counted *ir.Value // the old value whose bits are counted
}

// newSum returns the code for s, which is a bitCount if it can be.
func newSum(s *recur.Sum) recurrence {
	term := plan.SoleTerm(s.Term)
	for term != nil && (term.Op == ir.ZExt || term.Op == ir.SExt || term.Op == ir.Trunc) { // any integer holds a count
		term = term.Args[0]
	}
	if term == nil || term.Op != ir.PopCount {
		return &sum{s}
	}
	counted := term.Args[0]
	for counted.Op == ir.ZExt && counted.Args[0].Type.Kind.IsInt() {
		counted = counted.Args[0]
	}
	return &bitCount{sum{s}, counted}
}

// The least that repays counting the registers of the state at the end.
const (
	carrySaveRegisters    = 4
	carrySaveInstructions = 6 // of a count of bytes; an adder takes 5
)

// maxSaved is the most registers whose weighted counts fit in a byte: 8 * (2^5 - 1) = 248.
const maxSaved = 5

// bytes returns how many a vector iteration counts.
func (c *bitCount) bytes(e *emitter) int { return e.lanes * c.counted.Type.Size() }

// regroups reports whether those can be cut into lanes of any kind, and halved.
func (c *bitCount) regroups(e *emitter) bool {
	return c.bytes(e) >= 2*ir.I64.Size() && bits.OnesCount(uint(e.lanes)) == 1
}

func (c *bitCount) start(e *emitter, scalars []*ir.Value) []*ir.Value {
	state, register := c.sum.start(e, scalars), e.plan.Target.VectorBytes
	if c.regroups(e) && c.bytes(e) >= carrySaveRegisters*register && !e.plan.SingleIteration &&
		e.plan.Target.Costs.Instructions(ir.PopCount, 1) >= carrySaveInstructions {
		for bytes := c.bytes(e); bytes > register && len(state) <= maxSaved; bytes /= 2 {
			state = append(state, e.Const(ir.I64.Vector(register/ir.I64.Size()), 0))
		}
	}
	return state
}

func (c *bitCount) advance(e *emitter, state []*ir.Value) []*ir.Value {
	if !c.regroups(e) {
		return c.sum.advance(e, state)
	}
	x := e.vector(c.counted)
	x = e.regrouped(ir.I64, e.contribution(x, e.Const(x.Type, 0)))
	next := []*ir.Value{nil}
	for _, saved := range state[1:] {
		var carries []*ir.Value
		for first, n := 0, saved.Type.Lanes; first < x.Type.Lanes; first += 2 * n {
			a, b := e.Slice(x, first, n), e.Slice(x, first+n, n)
			odd := e.Do(ir.Xor, a, b)
			carries = append(carries, e.Do(ir.Or, e.Do(ir.And, odd, saved), e.Do(ir.AndNot, a, odd)))
			saved = e.Do(ir.Xor, odd, saved)
		}
		x, next = e.Shuffle(ir.Picks(x.Type.Lanes/2, 0, 1), carries...), append(next, saved)
	}
	next[0] = e.accumulated(state[0], e.bitsOf(x, state[0].Type.Kind))
	return next
}

func (c *bitCount) finish(e *emitter, state, scalars []*ir.Value) {
	total, saved := state[0], state[1:]
	if n := len(saved); n > 0 {
		counts := e.bitsOf(saved[n-1], ir.I8).v
		for _, register := range slices.Backward(saved[:n-1]) {
			counts = e.Do(ir.Add, e.Do(ir.Add, counts, counts), e.bitsOf(register, ir.I8).v)
		}
		total = e.accumulated(e.DoInt(ir.Shl, total, int64(n)), partial{counts, ranges.Range{Hi: 8 * (1<<n - 1)}})
	}
	c.sum.finish(e, []*ir.Value{total}, scalars)
}

// bitsOf returns lanes whose sum is the number of bits set in x. They are of kind total if one instruction counts those, and else bytes.
func (e *emitter) bitsOf(x *ir.Value, total ir.Kind) partial {
	k := ir.I8
	if e.plan.Target.Costs.Instructions(ir.PopCount, total.Size()) == 1 {
		k = total
	}
	return partial{e.Do(ir.PopCount, e.regrouped(k, x)), ranges.Range{Hi: int64(k.Bits())}}
}

// regrouped returns the bytes of x as lanes of kind k.
func (e *emitter) regrouped(k ir.Kind, x *ir.Value) *ir.Value {
	for x.Op == ir.Bitcast {
		x = x.Args[0]
	}
	if x.Type.Kind == k {
		return x
	}
	return e.Op(ir.Bitcast, k.Vector(x.Type.Size()/k.Size()), x)
}
