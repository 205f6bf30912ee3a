package esimd

import "github.com/lanes/lanes/esimd/internal/engine"

// Group is one item's view of its group or its sub-group.
//
// A function that takes a Group is a collective: every item of it must make the same call, or the launch ends with
// [ErrBarrierDivergence]. Only Barrier and the copies promise to order the items' memory accesses.
type Group engine.Group

// ID is this item's place in g, from 0.
func (g Group) ID() int { return engine.Group(g).ID() }

// Size counts the items that g really has.
func (g Group) Size() int { return engine.Group(g).Size() }

// Barrier waits for every item of g. What they wrote before it, all can read after it.
func (g Group) Barrier() { engine.Group(g).Barrier() }

// Number is Go's integer and float types.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint | ~float32 | ~float64
}

// Op is how a reduction or scan combines two numbers.
type Op int

// Min and Max are Go's min and max. And, Or and Xor panic on floats.
const (
	Sum     = Op(engine.Sum)
	Product = Op(engine.Product)
	Min     = Op(engine.Min)
	Max     = Op(engine.Max)
	And     = Op(engine.And)
	Or      = Op(engine.Or)
	Xor     = Op(engine.Xor)
)

// Reduce combines the x of all items of g, and gives each the result.
//
// The order is the same on every target. Within each sub-group, for s = 16, 8, 4, 2, 1:
// x[l] = op(x[l], x[l+s]) for each l < s where item l+s exists. The sub-groups' results are then folded the same way.
func Reduce[T Number](g Group, x T, op Op) T { return engine.Reduce(engine.Group(g), x, engine.Op(op)) }

// InclusiveScan combines the x of the items of g up to and including this one.
//
// The order is the same on every target. Within each sub-group, for d = 1, 2, 4, 8, 16, all at once:
// x[l] = op(x[l-d], x[l]) for each l >= d. The sub-groups' totals are scanned the same way,
// and each item of sub-group k > 0 gets op(scanned total k-1, its own value).
func InclusiveScan[T Number](g Group, x T, op Op) T {
	return engine.InclusiveScan(engine.Group(g), x, engine.Op(op))
}

// ExclusiveScan returns the previous item's [InclusiveScan]. Item 0 gets op's identity: 0, 1 for Product,
// all ones for And, +Inf or the largest integer for Min, and -Inf or the smallest for Max.
func ExclusiveScan[T Number](g Group, x T, op Op) T {
	return engine.ExclusiveScan(engine.Group(g), x, engine.Op(op))
}

// Broadcast returns the x of the item whose ID is from. All items pass the same from; it panics if g has no such item.
func Broadcast[T any](g Group, x T, from int) T { return engine.Broadcast(engine.Group(g), x, from) }

// Shuffle returns the x of the item whose ID is from, which may differ for each item.
// If g has no such item, it returns the caller's own x.
func Shuffle[T any](g Group, x T, from int) T { return engine.Shuffle(engine.Group(g), x, from) }

// ShuffleUp moves values to higher IDs: it is [Shuffle] from g.ID() - delta.
func ShuffleUp[T any](g Group, x T, delta int) T { return Shuffle(g, x, g.ID()-delta) }

// ShuffleDown moves values to lower IDs: it is [Shuffle] from g.ID() + delta.
func ShuffleDown[T any](g Group, x T, delta int) T { return Shuffle(g, x, g.ID()+delta) }

// ShuffleXor is [Shuffle] from g.ID() ^ mask.
func ShuffleXor[T any](g Group, x T, mask int) T { return Shuffle(g, x, g.ID()^mask) }

// Any reports whether b is true for some item of g.
func Any(g Group, b bool) bool { return Reduce(g, vote(b), Or) != 0 }

// All reports whether b is true for every item of g.
func All(g Group, b bool) bool { return Reduce(g, vote(b), And) != 0 }

func vote(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
