package fuzz

import (
	"fmt"
	"math"
	"strconv"
)

type class uint8

const (
	signed class = iota
	unsigned
	float
	boolean // with lanes, a simd.Mask
)

// typ is a number, a bool, or a vector of them.
type typ struct {
	class class
	elem  string
	bits  int
	lanes int // 0 for a scalar
}

var (
	intType    = typ{class: signed, elem: "int", bits: 64}
	int32Type  = typ{class: signed, elem: "int32", bits: 32}
	uint32Type = typ{class: unsigned, elem: "uint32", bits: 32}
	byteType   = typ{class: unsigned, elem: "uint8", bits: 8}
	boolType   = typ{class: boolean, elem: "bool"}

	integers = []typ{
		{class: signed, elem: "int8", bits: 8}, {class: signed, elem: "int16", bits: 16}, int32Type,
		{class: signed, elem: "int64", bits: 64}, intType,
		byteType, {class: unsigned, elem: "uint16", bits: 16}, uint32Type,
		{class: unsigned, elem: "uint64", bits: 64}, {class: unsigned, elem: "uint", bits: 64},
	}
	floats = []typ{{class: float, elem: "float32", bits: 32}, {class: float, elem: "float64", bits: 64}}
)

func (t typ) String() string {
	switch {
	case t.lanes == 0:
		return t.elem
	case t.class == boolean:
		return "simd.Mask"
	}
	return fmt.Sprintf("simd.Vec[%s, [%d]%[1]s]", t.elem, t.lanes)
}

func (t typ) isInteger() bool { return t.class <= unsigned }

func (t typ) times(lanes int) typ {
	t.lanes = lanes
	return t
}

func (t typ) scalar() typ { return t.times(0) }

// literal returns a constant of the scalar type t that is not zero.
func (g *generator) literal(t typ) string {
	switch t.class {
	case boolean:
		return pick(g, "true", "false")
	case float:
		return pick(g, "1", "-1", "2", "0.5", "0.1", "3", "-2.5", "255", "1e10", "1e-30", "16777216")
	}
	largest := uint64(math.MaxUint64) >> (64 - t.bits)
	if t.class == signed {
		largest >>= 1
	}
	power := uint64(1) << g.IntN(t.bits)
	x := pick(g, 1, 2, 3, 1+g.Uint64N(16), 1+g.Uint64N(16), 255, power, power-1, power+1, largest, g.Uint64()>>g.IntN(64))
	x = max(x&largest, 1)
	if t.class == signed && g.chance(4) {
		return "(-" + strconv.FormatUint(x+g.Uint64N(2), 10) + ")"
	}
	return strconv.FormatUint(x, 10)
}
