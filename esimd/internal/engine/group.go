package engine

import (
	"unsafe"

	"github.com/lanes/lanes/internal/groupframe"
)

// Group is one item's view of its group or sub-group.
type Group struct {
	item     *Item
	subGroup bool
}

// Group returns the whole group.
func (m *Member) Group() Group { return Group{item: (*Item)(m)} }

// SubGroup returns the item's sub-group.
func (m *Member) SubGroup() Group { return Group{item: (*Item)(m), subGroup: true} }

// ID is the item's place in g.
func (g Group) ID() int {
	if g.subGroup {
		return g.item.linear % groupframe.SubGroupSize
	}
	return g.item.linear
}

// Size counts g's items.
func (g Group) Size() int {
	size := g.item.box.size()
	if g.subGroup {
		return min(groupframe.SubGroupSize, size-(g.item.linear-g.ID()))
	}
	return size
}

// Barrier waits for the rest of g.
func (g Group) Barrier() { g.item.meet(meeting{subGroup: g.subGroup, action: barrier{}}) }

type barrier struct{}

func (barrier) apply([]*Item, int) bool { return true }
func (barrier) name() string            { return "Barrier" }

// A cell carries one item's value to a meeting, and its result back. Items keep their cells,
// and actions have no size, so that meeting allocates nothing.
type cell[T any] struct {
	in, out T
	from    int
}

func cellOf[T any](it *Item) *cell[T] { return it.operand.(*cell[T]) }

// exchange brings x to a meeting of g, and returns what the action leaves for this item.
func exchange[T any](g Group, a action, argument int, x T, from int) T {
	c := useCell[T](g.item)
	c.in, c.from = x, from
	g.item.meet(meeting{g.subGroup, a, argument})
	result := c.out
	*c = cell[T]{}
	return result
}

func useCell[T any](it *Item) *cell[T] {
	for _, kept := range it.cells {
		if c, ok := kept.(*cell[T]); ok {
			it.operand = kept
			return c
		}
	}
	c := new(cell[T])
	it.operand, it.cells = c, append(it.cells, c)
	return c
}

// Shuffle returns the x of g's item from, or the caller's own if there is none.
func Shuffle[T any](g Group, x T, from int) T { return exchange(g, shuffle[T]{}, 0, x, from) }

// Broadcast returns the x of g's item from, which all must agree on.
func Broadcast[T any](g Group, x T, from int) T {
	if from < 0 || from >= g.Size() {
		panic(BadBroadcast(from, g.Size()))
	}
	return exchange(g, broadcast[T]{}, from, x, from)
}

type shuffle[T any] struct{}

func (shuffle[T]) name() string { return "Shuffle" }

func (shuffle[T]) apply(members []*Item, _ int) bool {
	for _, it := range members {
		c := cellOf[T](it)
		c.out = c.in
		if 0 <= c.from && c.from < len(members) {
			c.out = cellOf[T](members[c.from]).in
		}
	}
	return true
}

type broadcast[T any] struct{ shuffle[T] }

func (broadcast[T]) name() string { return "Broadcast" }

// Copy moves every element of local from or to each stride-th element of global, once for all of g.
func Copy[T any](g Group, local, global []T, stride int, inward bool) {
	if stride < 1 || len(local) > 0 && (len(global) == 0 || len(local)-1 > (len(global)-1)/stride) {
		panic(BadCopy(len(local), len(global), stride))
	}
	exchange(g, groupCopy[T]{}, stride, transfer[T]{local, global, inward}, 0)
}

type transfer[T any] struct {
	local, global []T
	inward        bool
}

func (t *transfer[T]) same(u *transfer[T]) bool {
	return t.inward == u.inward && len(t.local) == len(u.local) && (len(t.local) == 0 ||
		unsafe.SliceData(t.local) == unsafe.SliceData(u.local) && unsafe.SliceData(t.global) == unsafe.SliceData(u.global))
}

type groupCopy[T any] struct{}

func (groupCopy[T]) name() string { return "a group copy" }

func (groupCopy[T]) apply(members []*Item, stride int) bool {
	t := &cellOf[transfer[T]](members[0]).in
	for _, it := range members[1:] {
		if !t.same(&cellOf[transfer[T]](it).in) {
			return false
		}
	}
	for i := range t.local {
		if t.inward {
			t.local[i] = t.global[i*stride]
		} else {
			t.global[i*stride] = t.local[i]
		}
	}
	return true
}
