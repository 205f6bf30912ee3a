// Package recur classifies the values that a loop carries from one iteration to the next: sums, reductions, scans,
// minima and maxima with what is kept beside them, and so on. It describes them, and makes no code.
package recur

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Recurrence is one cycle through a loop's carried values, as plain data.
type Recurrence interface {
	// Key returns the carried value that it is about, or the one that decides if it has several.
	Key() Slot
}

// Serial is a carried value that depends on itself in no known way.
type Serial struct{ Slot }

// Analysis classifies the carried values of one For.
type Analysis struct {
	// Depends holds, as bits, the carried values that each value of the body follows from.
	// The caller fills it, since it knows which stores a load sees and which checks stay in the loop.
	Depends map[*ir.Value]uint64

	loop    *ir.Value
	body    *ir.Region
	fast    bool
	hoisted map[*ir.Value]bool
}

// New returns an Analysis of loop with nothing in Depends. The hoisted checks and exits count as absent.
func New(f *ir.Func, loop *ir.Value, hoisted map[*ir.Value]bool) *Analysis {
	return &Analysis{Depends: map[*ir.Value]uint64{}, loop: loop, body: loop.Body(), fast: f.Fast, hoisted: hoisted}
}

// leaves reports whether the loop has an exit that is not hoisted.
func (a *Analysis) leaves() bool {
	return slices.ContainsFunc(a.loop.Exits(), func(v *ir.Value) bool { return !a.hoisted[v] })
}

// Classify returns recurrences that have each carried value in exactly one of them.
func (a *Analysis) Classify() (all []Recurrence) {
	var taken uint64
	for k := range Slot(len(a.body.Params)) {
		if x := a.asArgExtreme(k); x != nil && taken&x.members == 0 {
			all, taken = append(all, x), taken|x.members
		}
	}
	for k := range Slot(len(a.body.Params)) {
		if taken>>k&1 == 0 {
			all = append(all, a.classify(k))
		}
	}
	return a.groupSeldom(all)
}

// Slot is one of the old loop's carried values.
type Slot int

// Key returns k, so that what embeds a Slot is a Recurrence.
func (k Slot) Key() Slot { return k }

// MaxCarried is the most carried values that the bits of Depends can name.
const MaxCarried = 64

// Param returns k at the start of an iteration.
func (a *Analysis) Param(k Slot) *ir.Value { return a.body.Params[k] }

// Next returns k at the end of an iteration.
func (a *Analysis) Next(k Slot) *ir.Value { return a.body.Out[k] }

// IsUnchanged reports whether only an exit gives k another value than its first.
func (a *Analysis) IsUnchanged(k Slot) bool {
	return a.Next(k) == a.Param(k) || a.Next(k) == a.loop.Carried()[k]
}

// Follows reports whether v depends on k.
func (a *Analysis) Follows(v *ir.Value, k Slot) bool { return a.Depends[v]>>k&1 != 0 }

func (a *Analysis) classify(k Slot) Recurrence {
	t := a.Param(k).Type
	if t.Kind == ir.Ptr || t.IsVector() {
		return &Serial{k}
	}
	if a.IsUnchanged(k) && a.leaves() {
		return a.asUnchanged(k)
	}
	if c := a.asSum(k); c != nil {
		return c
	}
	if c := a.asReduction(k); c != nil {
		return c
	}
	if c := a.asAnyOf(k); c != nil {
		return c
	}
	if c := a.asLastMatch(k); c != nil {
		return c
	}
	if c := a.asAlternating(k); c != nil {
		return c
	}
	if c := a.asInduction(k); c != nil {
		return c
	}
	if c := a.asScan(k); c != nil {
		return c
	}
	if c := a.asUnchanged(k); c != nil {
		return c
	}
	if c := a.asLinear(k); c != nil {
		return c
	}
	return &Serial{k}
}

// ExitValues returns what the exits of loop give to its result k.
func ExitValues(loop *ir.Value, k int) []*ir.Value {
	var values []*ir.Value
	for _, exit := range loop.Exits() {
		values = append(values, exit.Args[k])
	}
	return values
}

// DependsOf returns the carried values that any of values follows from.
func (a *Analysis) DependsOf(values ...*ir.Value) (bits uint64) {
	for _, v := range values {
		bits |= a.Depends[v]
	}
	return bits
}

// LoopControl returns the carried values that decide how long an inner loop runs.
func (a *Analysis) LoopControl(loop *ir.Value) uint64 {
	bits := a.DependsOf(loop.Args[len(loop.Results):]...)
	for _, exit := range loop.Exits() {
		bits |= a.Depends[exit.Cond()]
	}
	return bits
}

// ControlOf returns the carried values that decide whether v runs.
func (a *Analysis) ControlOf(v *ir.Value) (bits uint64) {
	for r := v.Region; r != a.body; r = r.Parent {
		if r.Owner.Op == ir.If {
			bits |= a.Depends[r.Owner.Cond()]
		} else {
			bits |= a.LoopControl(r.Owner)
		}
	}
	return bits
}

// Observed reports whether anything but their own next values sees the given carried values in the course of the loop.
// What an Exit passes on does not count: a vector iteration that exits is left to the scalar loop.
func (a *Analysis) Observed(members uint64) bool {
	for k, out := range a.body.Out {
		if members>>k&1 == 0 && a.Depends[out]&members != 0 {
			return true
		}
	}
	return a.body.Has(func(v *ir.Value) bool {
		switch {
		case v.Op == ir.Exit && v.Region == a.body:
			return a.Depends[v.Cond()]&members != 0
		case v.IsLoop():
			return (a.LoopControl(v)|a.ControlOf(v))&members != 0
		}
		return v.Op.HasEffect() && !a.hoisted[v] && (a.DependsOf(v.Args...)|a.ControlOf(v))&members != 0
	})
}
