package esimd

import (
	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/privmem"
)

// Item is a kernel's handle on its work-item. It is for that call of the kernel only, and for its goroutine.
//
// GlobalID, GlobalRange, GlobalLinearID and Private work in any range. The other methods ask about a group:
// without [Range.Tile] they end the launch with [ErrInvalidRange].
type Item engine.Handle

func (it Item) state() *engine.Item    { return engine.Handle(it).Item() }
func (it Item) member() *engine.Member { return it.state().Member() }

// GlobalID is the item's place in the range.
func (it Item) GlobalID() Dim3 { return Dim3(it.state().GlobalID()) }

// LocalID is the item's place in its group.
func (it Item) LocalID() Dim3 { return Dim3(it.member().LocalID()) }

// GroupID is the group's place among the groups.
func (it Item) GroupID() Dim3 { return Dim3(it.member().GroupID()) }

// GlobalRange is the size of the range, in items.
func (it Item) GlobalRange() Dim3 { return Dim3(it.state().GlobalRange()) }

// LocalRange is the size given to [Range.Tile], even in a smaller group at an edge.
func (it Item) LocalRange() Dim3 { return Dim3(it.member().LocalRange()) }

// GroupRange counts the groups, smaller ones included.
func (it Item) GroupRange() Dim3 { return Dim3(it.member().GroupRange()) }

// TileOrigin is the GlobalID of the group's first item.
func (it Item) TileOrigin() Dim3 { return Dim3(it.member().TileOrigin()) }

// TileDim is this group's real size: LocalRange, or less at an edge.
func (it Item) TileDim() Dim3 { return Dim3(it.member().TileDim()) }

// GlobalLinearID numbers the items of the range from 0, X fastest.
func (it Item) GlobalLinearID() int { return it.state().GlobalID().Linear(it.state().GlobalRange()) }

// LocalLinearID numbers the items of the group from 0, X fastest. It has no gaps: it counts over TileDim.
func (it Item) LocalLinearID() int { return it.member().LocalLinearID() }

// GroupLinearID numbers the groups from 0, X fastest.
func (it Item) GroupLinearID() int { return it.member().GroupID().Linear(it.member().GroupRange()) }

// StaticLocalSize is the bytes in the kernel's [Local] variables, without padding.
func (it Item) StaticLocalSize() int { return it.member().StaticLocalSize() }

// LocalSize is StaticLocalSize plus the bytes given to [Range.WithLocal].
func (it Item) LocalSize() int { return it.StaticLocalSize() + it.member().DynamicLocalSize() }

// Barrier waits for every item of the group. What they wrote before it, all can read after it.
func (it Item) Barrier() { it.Group().Barrier() }

// Group returns the item's group.
func (it Item) Group() Group { return Group(it.member().Group()) }

// SubGroup returns the item's sub-group. Sub-group k has the local linear ids 32k to 32k+31 on every target;
// the last may be smaller.
func (it Item) SubGroup() Group { return Group(it.member().SubGroup()) }

// Private returns the item's own arena, of the size given to [Range.WithPrivate]. It starts empty.
func (it Item) Private() *privmem.Arena { return (*privmem.Arena)(it.state().Arena()) }
