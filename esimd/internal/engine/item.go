package engine

import "github.com/lanes/lanes/internal/rawmem"

// Item is a work-item that runs as Go source.
type Item struct {
	box    *Box
	local  Dim3 // within the box
	linear int

	arena   rawmem.Arena
	pieces  int // of local memory, asked for so far
	static  int // bytes in those pieces
	dynamic int

	state   state
	meeting meeting // what it is waiting at
	operand any     // the cell that it brought there
	cells   []any   // one *cell[T] for each T that it has brought to a meeting
	fiber   fiber
}

// Handle is what a kernel holds of its Item.
type Handle struct{ item *Item }

// Item returns the item behind h.
func (h Handle) Item() *Item { return h.item }

// begin makes it the item at the given place in its box.
func (it *Item) begin(local Dim3, linear int) {
	it.local, it.linear = local, linear
	it.pieces, it.static, it.dynamic = 0, 0, 0
	it.arena.Bound(int(it.box.frame.PrivateSize))
}

// run calls the kernel. insideKernel looks for this name.
func (it *Item) run() { it.box.launch.kernel.Source.RunItem(Handle{it}) }

// next steps to the following id in a box of the given size.
func (id Dim3) next(size Dim3) Dim3 {
	switch {
	case id.X+1 < size.X:
		return Dim3{id.X + 1, id.Y, id.Z}
	case id.Y+1 < size.Y:
		return Dim3{0, id.Y + 1, id.Z}
	}
	return Dim3{0, 0, id.Z + 1}
}

// Linear is the position of id in a box of the given size.
func (id Dim3) Linear(size Dim3) int { return (id.Z*size.Y+id.Y)*size.X + id.X }

// Box returns the box that the item is in.
func (it *Item) Box() *Box { return it.box }

// Arena returns the item's private memory.
func (it *Item) Arena() *rawmem.Arena { return &it.arena }

// GlobalID is the item's place in the range.
func (it *Item) GlobalID() Dim3 {
	origin := &it.box.frame.Origin
	return Dim3{int(origin[0]) + it.local.X, int(origin[1]) + it.local.Y, int(origin[2]) + it.local.Z}
}

// GlobalRange is the size of the range.
func (it *Item) GlobalRange() Dim3 { return dim3(it.box.frame.GlobalRange) }

// Member is an item that is known to be in a group.
type Member Item

// Member returns it as a member of its group. If the range has no groups, the launch fails instead.
func (it *Item) Member() *Member {
	if !it.box.launch.tiled {
		it.box.abandon(errNoGroups)
	}
	return (*Member)(it)
}

// LocalID is the item's place in its group.
func (m *Member) LocalID() Dim3 { return m.local }

// LocalLinearID is dense over TileDim.
func (m *Member) LocalLinearID() int { return m.linear }

// GroupID is the group's place among the groups.
func (m *Member) GroupID() Dim3 { return dim3(m.box.frame.GroupID) }

// LocalRange is the size of a full group.
func (m *Member) LocalRange() Dim3 { return dim3(m.box.frame.LocalRange) }

// GroupRange counts the groups.
func (m *Member) GroupRange() Dim3 { return dim3(m.box.frame.GroupRange) }

// TileOrigin is the global id of the group's first item.
func (m *Member) TileOrigin() Dim3 { return dim3(m.box.frame.Origin) }

// TileDim is the group's real size.
func (m *Member) TileDim() Dim3 { return dim3(m.box.frame.Size) }

// StaticLocalSize is the bytes of the kernel's static local memory, without padding.
func (m *Member) StaticLocalSize() int { return max(m.static, m.box.launch.kernel.Needs.StaticLocal) }

// DynamicLocalSize is the bytes of the dynamic segment.
func (m *Member) DynamicLocalSize() int { return int(m.box.frame.DynamicSize) }
