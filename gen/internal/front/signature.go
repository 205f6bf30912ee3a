// Package front turns a type-checked Go function into IR.
package front

import (
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Request names one instance of a marked function on one target.
type Request struct {
	Func     *types.Func
	TypeArgs []types.Type // one for each type parameter, the receiver's first
	Fast     bool
	ISA      string  // what asm.Active returns in this code
	Region   *Region // if set, only this is lowered
	// MaxValues, if set, lowers the limit on its size, and with that on the work.
	MaxValues int
}

// Lowered is a function in IR, and how its twin calls it.
type Lowered struct {
	Func *ir.Func
	// Args says what the twin passes for each of Func.Body.Params.
	Args []Arg
	// Params and Results are what an Arg's Index counts, with this instance's types.
	Params, Results []*types.Var
	// Returned lists, for each of Func.Body.Out, the Go result that it is.
	// Every other Go result is written through a ResultAddress, or in a region is unchanged.
	// A region returns a pointer, string or slice as a root, an offset and its numbers, or only the length if the rest is the same.
	Returned []int
	// Inlined lists every function whose source was used, the marked one first.
	Inlined []*types.Func
	// Inlinings lists the same functions, once for each list of type arguments.
	Inlinings []Inlining
	// UsesISA reports whether the code depends on Request.ISA. If not, it serves every target of its GOARCH.
	UsesISA bool
	// UsesArch reports whether the code depends on the GOARCH of Request.ISA.
	UsesArch bool
	// UsesLanes reports whether the code has a mark that asks for lanes, or calls a package of Lanes, which is slow uncompiled.
	UsesLanes bool
}

// Arg is one flat argument of the assembly: a part of a parameter, a result or a package variable.
type Arg struct {
	Part Part
	// Index counts Go parameters, with a receiver first and an esimd.Item included;
	// for a ResultAddress it counts results. It is unused when Global is set.
	Index  int
	Global *types.Var
	// Offset and OfString describe the header of a Moved.
	Offset   int64
	OfString bool
}

// Owner returns the argument behind which the header of a Moved lies.
func (a Arg) Owner() Arg {
	return Arg{Part: choose(a.Global != nil, Address, Pointer), Index: a.Index, Global: a.Global}
}

// Part is the piece of a Go variable x that an Arg passes.
type Part uint8

// The parts.
const (
	Scalar        Part = iota // x, a bool or a number
	Pointer                   // unsafe.Pointer(x)
	Data                      // the first element of a slice or string
	Len                       // len(x)
	Cap                       // cap(x)
	Address                   // unsafe.Pointer(&x): structs, arrays, small floats, vectors and package variables
	ResultAddress             // the address of a zeroed result that is not a bool or a number
	SpecValue                 // this launch's value of the *esimd.SpecConst x
	Frame                     // a kernel's *groupframe.Frame, or a parallel loop's *loopframe.Frame; always the first Arg
	Moved                     // the address of a zeroed int, for the bytes by which the twin is to move a slice or string in *x, or in the Global x
)
