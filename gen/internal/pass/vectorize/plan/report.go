package plan

import (
	"go/token"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Note is one thing in a vectorised loop that costs time.
type Note struct {
	Pos  token.Pos
	Kind NoteKind
}

// NoteKind is the subject of a Note.
type NoteKind uint8

// The kinds of Note.
const (
	Gather NoteKind = iota
	Scatter
	Interleaved
	MaskedStore
	CheckInLoop
	TestsOverlap
	LaneByLane
	LeftScalar
	KeptForPanics
	LargeArrays
	OwnPointers
	WrappingIndex
	TooLarge
	AskedScalar
	FewerLanes
	InnerMark
)

var noteTexts = [...]struct{ what, advice string }{
	Gather:        {"gather", "index by the counter plus an invariant, or keep each field in a slice of its own"},
	Scatter:       {"scatter", "store at the counter plus an invariant, or write every field of the element"},
	Interleaved:   {"interleaved or reversed access, done with shuffles", ""},
	MaskedStore:   {"masked store", "store on every iteration, choosing the value instead of guarding the store"},
	CheckInLoop:   {"check left in the loop", "index an array by a value that cannot exceed it (a byte, x&(N-1)), and divide or shift by an invariant"},
	TestsOverlap:  {"overlap is tested at run time, and overlapping slices run one iteration at a time", ""},
	LaneByLane:    {"done one lane at a time", "keep atomics and per-lane choices of slice out of the hot loop"},
	LeftScalar:    {"left scalar, since it is mostly atomics", ""},
	KeptForPanics: {"left scalar, since a check depends on what an earlier iteration stores or carries", "index by a value that needs no check"},
	LargeArrays:   {"each lane has its own copy of the loop's arrays, whose size limits the lanes", "declare smaller arrays in the loop"},
	TooLarge:      {"left scalar, since the function has too much to vectorise", "make the loop smaller, or move it to a function of its own"},
	AskedScalar:   {"left scalar, as its mark asks", ""},
	FewerLanes:    {"fewer lanes than its mark asks for, since the distance between two accesses, its arrays or its pointers allow no more", ""},
	InnerMark:     {"this mark has no effect, since the lanes are filled from further out, and each runs the whole loop", ""},
	OwnPointers:   {"left scalar, since each iteration stores through its own pointer, and what those point to may overlap", "index one slice of values"},
	WrappingIndex: {"left scalar, since an index such as 3*k could wrap onto another field", "index a slice of structs or arrays, or keep k in 32 bits"},
}

// String says what costs time.
func (k NoteKind) String() string { return noteTexts[k].what }

// Advice says what the user could change, or is empty.
func (k NoteKind) Advice() string { return noteTexts[k].advice }

// noteSlowOperations notes what the vector loops do at more than the usual cost.
func (p *Plan) noteSlowOperations() {
	if len(p.Widths) == 0 {
		return
	}
	p.Body.Walk(func(v *ir.Value) {
		switch a := p.AccessOf[v]; {
		case p.Invariant[v]:
		case a != nil:
			p.noteAccess(a)
		case p.MayFail(v) && v.Args[0].Op != ir.Const:
			p.note(v, CheckInLoop)
		}
	})
}

func (p *Plan) noteAccess(a *Access) {
	masked := p.isMasked(a.Value)
	switch p.FormOf(a, masked) {
	case EachLane:
		p.note(a.Value, LaneByLane)
	case Indexed, Indirect:
		if a.Op == ir.Load {
			p.note(a.Value, Gather)
		} else {
			p.note(a.Value, Scatter)
		}
	case Reversed, Fields, Butterflied:
		p.note(a.Value, Interleaved)
		fallthrough
	case Contiguous:
		if masked && p.isVisibleStore(a.Value) && !p.Target.MaskedTails {
			p.note(a.Value, MaskedStore)
		}
	}
}
