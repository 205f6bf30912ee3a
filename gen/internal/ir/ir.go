// Package ir is the compiler's typed SSA form with structured control flow.
//
// A function is a tree of regions. A region is a list of operations that run in order, and
// an operation may use any earlier value of its own region or of an enclosing one. If, For and
// Loop own regions; there are no jumps and no phis.
//
// An address is a pointer and a byte offset. Until the address pass, every pointer is a root:
// a valid Go pointer that the collector may be shown, or a Span of one.
//
// An operation that can fault names its Guards: the checks, branches and loops that make it safe.
//
// Passes do not edit a function. They copy it through a Builder, which folds constants,
// shares common subexpressions and hoists invariants as it goes.
package ir

import "go/token"

// Func is one compiled function.
type Func struct {
	Name   string
	Pos    token.Pos
	Body   *Region // Params are the flat scalar arguments, Out the scalar results
	Fast   bool    // float arithmetic may be fused and reordered
	Kernel *Kernel // nil for a plain function
	Spread *Spread // nil unless the function is a loop that is spread over the cores
	// LoosePanics says that where the source panics, another panic may be raised and memory is unspecified.
	// Vectorize sets it for a marked loop whose inner loop stores before a check that depends on data.
	LoosePanics bool
	// LibrarySums holds the positions of calls whose inlined float sums rest on how each step rounds, as those of vmath do.
	// Fast does not reorder them.
	LibrarySums map[token.Pos]bool
	// LibraryLoops holds the positions of calls and comparisons for which Go has vector code of its own, as it has for bytes.IndexByte.
	LibraryLoops map[token.Pos]bool

	values   int
	borrowed int // of a draft: the IDs below are those of the function around it
}

// NewFunc returns a function with an empty body.
func NewFunc(name string, pos token.Pos) *Func {
	f := &Func{Name: name, Pos: pos}
	f.Body = f.newRegion(nil, Branch)
	return f
}

// MayReorder reports whether the float sum or product v may be merged with those around it, and their terms taken in any order.
func (f *Func) MayReorder(v *Value) bool { return f.Fast && !f.LibrarySums[v.Pos] }

func (f *Func) newRegion(parent *Region, role Role) *Region {
	r := &Region{Parent: parent, Role: role, open: true}
	if parent != nil {
		r.Depth = parent.Depth + 1
	}
	r.Entry = &Value{ID: f.values, Op: Entry, Region: r}
	r.latest = r.Entry
	f.values++
	return r
}

// NumValues is one more than the largest Value.ID.
func (f *Func) NumValues() int { return f.values }

// Duplicate returns a value like v, which has no regions, with other arguments. The caller adds it to r.
func (f *Func) Duplicate(v *Value, r *Region, args []*Value) *Value {
	duplicate := *v
	duplicate.ID, duplicate.Region, duplicate.Args = f.values, r, args
	f.values++
	return &duplicate
}

// Region is a list of operations with inputs and outputs.
type Region struct {
	Parent *Region
	Owner  *Value // the If, For, Loop or Map; nil for a function's body and while being built
	Role   Role
	Depth  int
	Entry  *Value // stands for its start in a Guard
	Params []*Value
	Index  *Value // a For's counter
	Ops    []*Value
	Out    []*Value

	open   bool
	panics bool   // it holds a check
	latest *Value // the last point so far that a Guard can name
}

// Role is how often a region runs, compared with its parent.
type Role uint8

// The roles of a region.
const (
	Branch Role = iota
	Cold        // a branch that is rarely taken: laid out apart, and nothing is hoisted from it
	Repeat      // a loop's body
)

// Value is an operation and its result.
type Value struct {
	ID   int
	Op   Op
	Type Type
	Args []*Value
	// Guards make it safe, if it NeedsGuard. They are no uses.
	Guards Guards
	Aux    int64
	Name   string // of a Native
	// Table holds a Const's lanes, zero-extended; a Shuffle's picks; or a Data's bytes.
	Table  []uint64
	Region *Region // where it is defined
	// Pos is the innermost source position outside Lanes and the standard library.
	Pos token.Pos

	// Only If, For, Loop and Map have regions. An If, For or Loop is Void and defines Results.
	Regions []*Region
	Results []*Value
	Final   *Value // a For's counter after the loop: where it exited, or its first value not below the end
	Mode    LoopMode
	// AskedLanes is the N of a loop's //lanes:simd N, or 0. With 1 the loop is Plain.
	AskedLanes int
	// Auto says that the compiler made a Marked loop so. It is never refused, keeps its panics exact, and may stay scalar.
	// Of a Plain loop it says that the compiler has thought of that, and decided against it.
	Auto bool
	// OnCores says that //lanes:parallel marks the loop. The parallel pass removes that.
	OnCores bool
	// Parallel says that no iteration touches a byte that another writes.
	Parallel   bool
	Transforms Transforms
	Entered    bool // a For whose start is below its end wherever it is reached

	Owner *Value // of a Result

	latest *Value // its region's, just after it
}

// MaxLoopLanes is the most iterations that one vector iteration takes.
const MaxLoopLanes = 256

// InheritMark gives a copy of a loop the mode of old, the lanes that it asks for, and its history.
func (v *Value) InheritMark(old *Value) {
	v.Mode, v.AskedLanes, v.Auto, v.Parallel, v.Transforms = old.Mode, old.AskedLanes, old.Auto, old.Parallel, old.Transforms
	v.OnCores = old.OnCores
}

// LoopMode is what is known of a For.
type LoopMode uint8

// The modes of a For.
const (
	Plain     LoopMode = iota
	Marked             // by //lanes:simd, or by the compiler if Auto; its step is 1. Until countloops a Loop may be Marked too.
	Bulk               // a copy or clear: spread across lanes like Marked, but never refused and not a mark
	Items              // over work-items, whose iterations are independent by the model
	Short              // makes a few trips at most, so it needs no polls and is not worth unrolling
	Rows               // over rows of work-items, which are independent too but are not spread
	Blocks             // steps through the blocks or pieces of a source loop, which the loops in it stand for
	Inspector          // tests the rows of a table in front of a nest; it stays scalar, and is no loop of the source
	Tail               // finishes a vector loop: it mostly makes a few trips, but all of them where the guard refuses
)

// Zero is the Shuffle pick that gives a zero lane.
const Zero = ^uint64(0)

// AnyLane is the Shuffle pick that gives some value. Only legalize makes it.
const AnyLane = Zero - 1

// Body returns the region of a For, Loop or Map.
func (v *Value) Body() *Region { return v.Regions[0] }

// IsLoop reports whether v is a For or a Loop.
func (v *Value) IsLoop() bool { return v.Op == For || v.Op == Loop }

// Carried returns a loop's initial values, or the values that an Exit gives to its loop's results.
func (v *Value) Carried() []*Value {
	switch v.Op {
	case For:
		return v.Args[:len(v.Args)-2]
	case Exit:
		return v.Args[:len(v.Args)-1]
	}
	return v.Args
}

// Start returns a For's first counter value.
func (v *Value) Start() *Value { return v.Args[len(v.Args)-2] }

// End returns a For's exclusive, signed bound.
func (v *Value) End() *Value { return v.Args[len(v.Args)-1] }

// Cond returns the condition of an If or an Exit.
func (v *Value) Cond() *Value { return v.Args[len(v.Args)-1] }

// Bits returns the zero-extended value of a constant whose lanes are all equal.
func (v *Value) Bits() (uint64, bool) {
	if v.Op != Const {
		return 0, false
	}
	for _, lane := range v.Table[1:] {
		if lane != v.Table[0] {
			return 0, false
		}
	}
	return v.Table[0], true
}

// Int is Bits, sign-extended. True is 1.
func (v *Value) Int() (int64, bool) {
	bits, ok := v.Bits()
	return v.Type.Kind.Signed(bits), ok
}

// Is reports whether v is the constant x in every lane. Is(-1) also matches true.
func (v *Value) Is(x int64) bool {
	bits, ok := v.Bits()
	return ok && bits == v.Type.Kind.Wrap(uint64(x))
}

// Root returns the pointer that v is derived from.
func (v *Value) Root() *Value {
	for v.Op == Span || v.Op == PtrAdd {
		v = v.Args[0]
	}
	return v
}

// Contains reports whether v is defined in r or in a region nested in it.
func (r *Region) Contains(v *Value) bool {
	in := v.Region
	for in != nil && in.Depth > r.Depth {
		in = in.Parent
	}
	return in == r
}

// Is reports whether v's operation is op. It suits Region.Has.
func (op Op) Is(v *Value) bool { return v.Op == op }

// Spreads reports whether v is a For whose iterations are to go across the lanes.
func (v *Value) Spreads() bool { return v.Mode == Marked || v.Mode == Bulk || v.Mode == Items }

// InParallelLoop reports whether v is a loop OnCores or lies in one.
func (v *Value) InParallelLoop() bool {
	return v.OnCores || v.Region.Owner != nil && v.Region.Owner.InParallelLoop()
}

// IsFree reports whether the compiler may choose what becomes of loop v: it lies in no cold branch, Map or loop that Spreads.
func (v *Value) IsFree() bool {
	for r := v.Region; r.Owner != nil; r = r.Parent {
		if r.Role == Cold || r.Owner.Op == Map || r.Owner.Spreads() {
			return false
		}
	}
	return true
}

// Accessed returns the type that a memory operation reads or writes.
func (v *Value) Accessed() Type {
	if v.Op.Writes() {
		return v.Args[2].Type
	}
	return v.Type
}

// Definer returns the operation that defines v: v itself, or the owner of a Result.
func (v *Value) Definer() *Value {
	if v.Op == Result {
		return v.Owner
	}
	return v
}

// Loop returns the body of the innermost loop that r is or lies in, or nil.
func (r *Region) Loop() *Region {
	for r != nil && r.Role != Repeat {
		r = r.Parent
	}
	return r
}

// IsOpen reports whether a Builder is adding to r or to a region nested in it.
func (r *Region) IsOpen() bool { return r.open }
