package plan

import (
	"go/token"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Note is one reason why a loop stays scalar, or one thing in it that costs time.
type Note struct {
	Pos  token.Pos
	Kind NoteKind
}

// NoteKind is the subject of a Note.
type NoteKind uint8

// The kinds of Note.
const (
	// What costs time in a vector loop.
	Gather NoteKind = iota
	StridedGather
	Scatter
	StridedScatter
	Interleaved
	MaskedStore
	CheckInLoop
	ArrayCheckInLoop
	TestsOverlap
	LaneByLane
	WideDivision
	ByKey
	LargeArrays
	FewerLanes
	NearDependence
	TiesWithLibrary

	// Where the lanes went instead.
	WithinLanes
	InnerMark
	LanesInside
	OuterMark
	MarkInside
	HasVecs
	Gone

	// Why a loop stays scalar.
	AskedScalar
	NotCounted
	OuterLoop
	OuterShape
	TestedInside
	FirstIterations
	TooShort
	NeverAdmitted
	NoGain
	HasAtomics
	LeftScalar
	KeptForPanics
	OwnPointers
	WrappingIndex
	HugeArrays
	TooLarge
	Dependence
	Recurrence
	NeedsFast
	FloatOrder
	Unsupported
)

var noteTexts = [...]struct{ name, what, advice string }{
	Gather:           {"gather", "gather", ""},
	StridedGather:    {"gather", "gather", "walk the slice in order, or keep each field in a slice of its own"},
	Scatter:          {"scatter", "scatter", ""},
	StridedScatter:   {"scatter", "scatter", "walk the slice in order, or write every field of the element"},
	Interleaved:      {"shuffle", "interleaved or reversed access, done with shuffles", ""},
	MaskedStore:      {"masked-store", "masked store", "store on every iteration, choosing the value instead of guarding the store"},
	CheckInLoop:      {"check", "check left in the loop", ""},
	ArrayCheckInLoop: {"check", "check left in the loop", "index the array by a value that cannot exceed it, such as a byte or x&(N-1)"},
	TestsOverlap:     {"overlap-test", "overlap is tested at run time, and overlapping slices run one iteration at a time", ""},
	LaneByLane:       {"lane-by-lane", "done one lane at a time, as an atomic or an access to each lane's own slice is", ""},
	WideDivision:     {"lane-by-lane", "done one lane at a time, as a division of 128 bits is", ""},
	ByKey:            {"by-key", "updated one lane at a time, since lanes may have the same index", ""},
	LargeArrays:      {"large-arrays", "each lane has its own copy of the loop's arrays, whose size limits the lanes", "declare smaller arrays in the loop"},
	FewerLanes:       {"fewer-lanes", "fewer lanes than its mark asks for, since its length, its arrays, its pointers or the distance between two accesses allow no more", ""},
	NearDependence:   {"near-dependence", "a nearby iteration touches the element of " + ir.Subject + " that this line writes, which limits the lanes", ""},
	TiesWithLibrary:  {"library", "the standard library's own assembly is about as fast, so this loop is no gain by itself", ""},

	WithinLanes: {"within-lanes", "each lane of the loop or kernel around it runs it whole", ""},
	InnerMark:   {"inner-mark", "this mark has no effect, since the lanes are filled from further out, and each runs the whole loop", ""},
	LanesInside: {"lanes-inside", "a loop inside it has the lanes", ""},
	OuterMark:   {"outer-mark", "this mark has no effect, since a marked loop inside it makes better use of the lanes", "remove one of the marks"},
	MarkInside:  {"mark-inside", "left as it is, since a loop inside it has a mark", ""},
	HasVecs:     {"vec", "its operations on simd.Vec use the lanes", ""},
	Gone:        {"gone", "no loop is left of it: it is unrolled, merged into another, or never runs", ""},

	AskedScalar:     {"asked", "left scalar, as its mark asks", ""},
	NotCounted:      {"not-counted", "left scalar, since its iterations cannot be counted before it starts", ""},
	OuterLoop:       {"outer-loop", "left scalar, since it is not sure to gain if each lane runs the loops inside it", ""},
	OuterShape:      {"outer-loop", "left scalar, since a loop around others is tried only if its step is 1 and they nest at most three deep", ""},
	TestedInside:    {"outer-loop", "left scalar, since a loop inside it has been restructured under a test of its own", ""},
	FirstIterations: {"prepared", "left scalar, since it does what its vector loop cannot", ""},
	TooShort:        {"too-short", "left scalar, since it makes too few iterations", ""},
	NeverAdmitted:   {"never-admitted", "left scalar, since the tests in front of its vector code could never pass", ""},
	NoGain:          {"no-gain", "left scalar, since vector code is not sure to be faster", ""},
	HasAtomics:      {"atomics", "left scalar, to keep the order of its atomics", ""},
	LeftScalar:      {"atomics", "left scalar, since it is mostly atomics", ""},
	KeptForPanics:   {"panics", "left scalar, since a check depends on what an earlier iteration stores or carries", "index by a value that needs no check"},
	OwnPointers:     {"own-pointers", "left scalar, since each iteration stores through its own pointer, and what those point to may overlap", "index one slice of values"},
	WrappingIndex:   {"wrapping-index", "left scalar, since an index such as 3*k could wrap onto another field", "index a slice of structs or arrays, or keep k in 32 bits"},
	HugeArrays:      {"large-arrays", "left scalar, since there is no room for two copies of its arrays", "declare smaller arrays in the loop"},
	TooLarge:        {"too-large", "left scalar, since the function has too much to vectorise", "make the loop smaller, or move it to a function of its own"},
	Dependence:      {"dependence", "left scalar, since its iterations depend on each other through " + ir.Subject, ""},
	Recurrence:      {"recurrence", "left scalar, since " + ir.Subject + " depends on itself in a way that lanes cannot share", ""},
	NeedsFast:       {"needs-fast", "left scalar, since " + ir.Subject + " would round differently in lanes", "add fast to the //lanes:compile directive"},
	FloatOrder:      {"float-order", "left scalar, since " + ir.Subject + " would round differently in lanes", ""},
	Unsupported:     {"unsupported", "left scalar, since lanes cannot do what this line does", ""},
}

// Name returns a word for programs to go by.
func (k NoteKind) Name() string { return noteTexts[k].name }

// String says it in words.
func (k NoteKind) String() string { return noteTexts[k].what }

// Advice says what the user could change, or is empty.
func (k NoteKind) Advice() string { return noteTexts[k].advice }

// IsObstacle reports whether k says why a loop stays scalar.
func (k NoteKind) IsObstacle() bool { return k >= AskedScalar }
