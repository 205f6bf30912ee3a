package front

import (
	"go/ast"
	"go/token"
	"go/types"
)

// facts is what earlier passes over one function have learned.
type facts struct {
	root *instance
	// reslicedPastLen holds the IDs of the slice parameters that may be resliced past their length, or anySlice.
	reslicedPastLen map[int]bool
	// keepsNesting says that long chains are not to be cut.
	keepsNesting bool
	fills        []fill
	passes       int
	resliced     []*resliced
}

const anySlice = -1

// instance is a function at one place in the tree of inlined calls.
type instance struct {
	writes    bool // it, or something that it calls, stores to memory
	calls     map[token.Pos]*instance
	variables map[variableKey]*variable
	exitsBy   map[token.Pos]wayOut
	givesUp   map[ast.Node]bool
	loops     map[token.Pos]*loopFacts
	types     map[types.Type]types.Type // the substitution of type arguments, as far as it has been needed
}

func newInstance() *instance {
	return &instance{
		calls: map[token.Pos]*instance{}, variables: map[variableKey]*variable{}, exitsBy: map[token.Pos]wayOut{}, givesUp: map[ast.Node]bool{},
		loops: map[token.Pos]*loopFacts{}, types: map[types.Type]types.Type{},
	}
}

// variableKey names a declared variable by its position, or the n-th temporary made at a position.
type variableKey struct {
	pos token.Pos
	n   int
}

// variable is what is known of a local variable.
type variable struct {
	inMemory        bool // its address is kept, or it is indexed by a number that is not constant
	headersInMemory bool // so are its pointers and slices, which otherwise stay in cells
	maskLanes       int  // of the masks in it, once it is in memory
}

// slot names one leaf of a variable.
type slot struct {
	variable *variable
	leaf     int
}

// loopFacts is what is known of one loop.
type loopFacts struct {
	carried    map[slot]bool
	maskLanes  map[slot]int
	stores     map[access]bool
	untestable bool  // what it stores to cannot be told in front of it
	step       int64 // of the counter; 0 while unknown
	uncounted  bool  // it cannot be lowered as a For
	hasLoops   bool
	reslices   []*resliced
	lentCores  bool // the range that it iterates for has //lanes:parallel
	lentLanes  *int // what the mark asks for of a range whose body it runs
	relays     bool // it is a range over a function, which may go on after a jump from the body
}

func newLoopFacts() *loopFacts {
	return &loopFacts{carried: map[slot]bool{}, maskLanes: map[slot]int{}, stores: map[access]bool{}}
}

// obtain returns m[key], which it first makes if it is missing.
func obtain[K comparable, V any](m map[K]*V, key K, create func() *V) *V {
	if m[key] == nil {
		m[key] = create()
	}
	return m[key]
}

// learn sets m[key], and spoils the pass if that is news.
func learn[K, V comparable](l *lowerer, m map[K]V, key K, v V) {
	if m[key] != v {
		m[key], l.mustRetry = v, true
	}
}
