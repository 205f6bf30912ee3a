package ir

import "fmt"

// Kind is the type of one lane. Integers have no sign; operations do.
type Kind uint8

// The kinds. In memory a Bool is a byte, and the small floats are integers that hold their bits.
const (
	Void Kind = iota
	Bool
	I8
	I16
	I32
	I64
	F32
	F64
	Ptr
)

var kinds = [...]struct {
	name string
	bits int
}{
	Void: {"void", 0}, Bool: {"bool", 1}, I8: {"i8", 8}, I16: {"i16", 16}, I32: {"i32", 32},
	I64: {"i64", 64}, F32: {"f32", 32}, F64: {"f64", 64}, Ptr: {"ptr", 64},
}

// IntKind returns the integer kind of 8, 16, 32 or 64 bits.
func IntKind(bits int) Kind {
	for k := I8; k <= I64; k++ {
		if k.Bits() == bits {
			return k
		}
	}
	panic(fmt.Sprintf("ir: no integer of %d bits", bits))
}

func (k Kind) String() string { return kinds[k].name }

// Bits returns the width of a lane.
func (k Kind) Bits() int { return kinds[k].bits }

// Size returns the bytes that a lane takes in memory.
func (k Kind) Size() int { return (k.Bits() + 7) / 8 }

// IsInt reports whether k is I8, I16, I32 or I64.
func (k Kind) IsInt() bool { return k >= I8 && k <= I64 }

// IsFloat reports whether k is F32 or F64.
func (k Kind) IsFloat() bool { return k == F32 || k == F64 }

// Wrap keeps the bits of x that a lane holds.
func (k Kind) Wrap(x uint64) uint64 { return x & (1<<k.Bits() - 1) }

// Signed sign-extends a lane. True is 1.
func (k Kind) Signed(x uint64) int64 {
	if k <= Bool {
		return int64(x)
	}
	spare := 64 - k.Bits()
	return int64(x<<spare) >> spare
}

// MinInt returns the least signed value of an integer kind.
func (k Kind) MinInt() int64 { return -1 << (k.Bits() - 1) }

// MaxInt returns the greatest signed value of an integer kind.
func (k Kind) MaxInt() int64 { return ^k.MinInt() }

// Scalar returns the type of one k.
func (k Kind) Scalar() Type { return Type{Kind: k} }

// Vector returns the type of so many lanes of k; 0 lanes is the scalar.
func (k Kind) Vector(lanes int) Type { return Type{Kind: k, Lanes: lanes} }

// Type is a scalar, or a vector of any number of lanes. There are no vectors of Ptr.
//
// A mask is a vector of Bool. After legalize it may instead be an integer vector whose lanes are
// 0 or -1: comparisons and MaskFromBits may give one, and whatever takes a mask takes one.
type Type struct {
	Kind  Kind
	Lanes int // 0 for a scalar; a vector of one lane is not a scalar
}

// IsVector reports whether t has lanes.
func (t Type) IsVector() bool { return t.Lanes > 0 }

// Count returns the number of lanes, 1 for a scalar.
func (t Type) Count() int { return max(t.Lanes, 1) }

// Size returns the bytes that t takes in memory.
func (t Type) Size() int { return t.Count() * t.Kind.Size() }

// With returns the type with t's lanes and kind k.
func (t Type) With(k Kind) Type { return Type{Kind: k, Lanes: t.Lanes} }

func (t Type) String() string {
	if !t.IsVector() {
		return t.Kind.String()
	}
	return fmt.Sprintf("%sx%d", t.Kind, t.Lanes)
}
