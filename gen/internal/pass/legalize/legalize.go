// Package legalize rewrites vectors of any length into operations on a target's registers.
//
// Run takes two steps. It first expands each operation that the target lacks into others, at full
// length, and then splits every vector into pieces. The result is still IR that the interpreter runs.
// A target usually goes on with Rewrite, to turn the pieces into its own instructions.
//
// A piece has a power of two of lanes and fits a register. Lanes that pad an odd length hold some
// value, as does the rest of a register that a piece does not fill; a Load or a Store touches
// exactly the bytes of its piece.
//
// Every target takes these on pieces, and Rules.Has is not asked about them:
//
//	Const Load Store Splat Extract Insert Bitcast Shuffle
//	Add Sub And Or Xor AndNot Not Select, the comparisons
//	SExt ZExt Trunc, between any integer kinds
//	MaskAny MaskAll MaskBits
//
// A Shuffle has any number of arguments, of any lengths, and may pick ir.AnyLane. The narrowing
// conversions are each followed by a Shuffle that joins their results, so a target can use its packing
// instructions. A Select has a mask, never a scalar, and does not choose between masks.
//
// The expansions rest on a few more, for which Has must hold: shifts by a Splat or a constant,
// except ShrS of I64; Mul, except of I8; float arithmetic; SToF from I32; FToS or FToSSat to I32; and
// Permute of up to 16 I8. Whatever has no expansion is done lane by lane.
package legalize

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Rules describes a target.
type Rules struct {
	VectorBytes int
	// ShuffleBytes is the part of a register within which a shuffle of several sources is cheap.
	// Shuffles of a Load then read each such part from memory by itself.
	ShuffleBytes int
	// Structures says that the target loads and stores two to four interleaved registers at once.
	// The fields of such data are then whole pieces, between Shuffles that do nothing else.
	Structures bool
	// WidensHalves says that an extension takes either half of a register, so that it is best given whole ones.
	WidensHalves bool
	// SlowMaskBits says that MaskBits takes several instructions, so that the parts of a mask should share one.
	SlowMaskBits bool
	// NarrowCarryless says that the target takes a CarrylessMul only in pieces of one product.
	NarrowCarryless bool
	// MaskRegisters keeps masks as vectors of Bool. The target then also takes Splat, Shuffle,
	// SExt and the bitwise operations of those, and MaskFromBits. Otherwise a mask
	// becomes integers that are 0 or -1, as wide as the lanes that it compares or selects.
	MaskRegisters bool
	Tables        target.Tables

	// Has reports whether the target takes the pieces of v, which still has its full length.
	// It is not asked about a Reduce, Compress, Expand or StoreCompress of more than one register, nor about
	// a larger table than Tables allows. The index of a Permute is as wide as the table's lanes, and the table of a
	// Lookup has a multiple of 16 lanes. Masked accesses fill at least 16 bytes.
	Has func(r *Rewriter, v *ir.Value) bool
	// Expand, if set, may replace an operation before Has and the default expansions see it.
	Expand Rule
}

// OfMask is the Aux of a Trunc whose lanes are 0 or -1.
const OfMask = 1

// Run returns f with only the types and operations that the rules allow.
func Run(f *ir.Func, rules Rules) *ir.Func {
	expanded := Rewrite(f, func(r *Rewriter, v *ir.Value) *ir.Value { return expander{r, &rules}.rule(v) })
	return split(expanded, &rules)
}

// lanesOf returns how many lanes of kind k a register holds.
func (r *Rules) lanesOf(k ir.Kind) int { return r.VectorBytes / k.Size() }

func ceilPow2(n int) int  { return 1 << bits.Len(uint(n-1)) }
func floorPow2(n int) int { return 1 << log2(n) }
func log2(n int) int      { return bits.Len(uint(n)) - 1 }

// intOf returns the integer kind that is as wide as k.
func intOf(k ir.Kind) ir.Kind { return ir.IntKind(8 * k.Size()) }

func isMask(v *ir.Value) bool { return v.Type.IsVector() && v.Type.Kind == ir.Bool }

// table returns n lanes or picks, each computed from its place.
func table(n int, at func(i int) uint64) []uint64 {
	lanes := make([]uint64, n)
	for i := range lanes {
		lanes[i] = at(i)
	}
	return lanes
}

func choose[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}
