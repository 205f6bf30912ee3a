package ir

// Kernel is what a work-item kernel needs of the runtime.
// A kernel's first parameter points to a groupframe.Frame.
type Kernel struct {
	Groups       bool // asks for something of a group
	StaticLocal  int  // bytes as the kernel reports them, unpadded
	LocalBytes   int  // bytes of Frame.Local, padded
	ScratchBytes int  // bytes of Frame.Scratch; set by the barriers pass
	Arenas       Arenas
	Tiles        Tiles // set by the barriers pass
}

// Tiles says of which tiles it is proved that whole sub-groups reach each of their meetings.
type Tiles uint8

// Each value admits fewer tiles than the one before.
const (
	AnyTiles     Tiles = iota
	AlignedRows        // each row of a tile starts a sub-group
	AlignedTiles       // and each tile starts at an X that is a multiple of a sub-group's size
)

// Arenas says how many private arenas a box of items needs.
type Arenas uint8

// The front end says OneArena; the barriers pass raises it when items' lifetimes overlap.
const (
	NoArena Arenas = iota
	OneArena
	ArenaPerItem
)

// Scope is the set of items that meet.
type Scope uint8

// The scopes.
const (
	WorkGroup Scope = iota
	SubGroup
)

// CollectiveKind is what a Collective computes.
type CollectiveKind uint8

// The collectives, in the order of evaluation that package esimd documents. The votes are reductions of Bool.
const (
	GroupReduce CollectiveKind = iota
	GroupInclusiveScan
	GroupExclusiveScan
	GroupShuffle   // the x of the item with the given id in the scope, or its own if there is none
	GroupBroadcast // a GroupShuffle from an item that exists
)

// GroupOp describes a Collective.
type GroupOp struct {
	Kind  CollectiveKind
	Scope Scope
	Op    Op // of a reduction or scan
}

// Pack returns g as an Aux.
func (g GroupOp) Pack() int64 { return int64(g.Kind) | int64(g.Scope)<<8 | int64(g.Op)<<16 }

// GroupOp returns the description of a Collective.
func (v *Value) GroupOp() GroupOp {
	return GroupOp{CollectiveKind(v.Aux), Scope(v.Aux >> 8), Op(v.Aux >> 16)}
}
