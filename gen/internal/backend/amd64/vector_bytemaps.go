package amd64

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/isa"
)

// byteMap says that each byte of a value is a linear function over GF(2) of that byte of source.
// Shifts, masks and exclusive ors of one source compose to such a function, and GFNI applies it in one instruction.
type byteMap struct {
	source *ir.Value
	images [8]uint8 // of each bit
}

var linearOps = []ir.Op{ir.Shl, ir.ShrU, ir.ShrS, ir.RotL, ir.BitReverse, ir.And, ir.Xor, ir.Or, ir.Add}

// reach returns the bits that can be set.
func (m byteMap) reach() (bits uint8) {
	for _, image := range m.images {
		bits |= image
	}
	return bits
}

func (m byteMap) matrix() (matrix uint64) {
	for column, image := range m.images {
		for row := range 8 {
			matrix |= uint64(image>>row&1) << (8*(7-row) + column)
		}
	}
	return matrix
}

// byByteMap returns one instruction for v and the operations under it, if that saves any. Otherwise it returns nil.
func (l *lowerer) byByteMap(v *ir.Value) *ir.Value {
	if !l.features.Has(isa.GFNI) || v.Type.Kind != ir.I8 || !v.Type.IsVector() || !slices.Contains(linearOps, v.Op) {
		return nil
	}
	m, ok := l.composed(v)
	if !ok {
		return nil
	}
	saves := l.takesByGFNI(l.Rewriter, v)
	for _, arg := range v.Args {
		saves = saves || l.absorbs(arg) && l.byteMapOf(arg).source != arg
	}
	if !saves {
		return nil
	}
	return l.immediate(affineName, v.Type, 0, l.Bits(ir.I64.Vector(registerOf(v)/8), m.matrix()), m.source)
}

// byteMapOf returns x as a function of the earliest source that it can, which may be x itself.
func (l *lowerer) byteMapOf(x *ir.Value) byteMap {
	m, ok := l.byteMaps[x]
	for i := 0; !ok && i < len(linearOps); i++ {
		if v := l.From(x, linearOps[i]); v != nil {
			m, ok = l.composed(v)
		}
	}
	if !ok {
		m = byteMap{x, [8]uint8{1, 2, 4, 8, 16, 32, 64, 128}}
	}
	l.byteMaps[x] = m
	return m
}

// composed returns the operation v as a function of the source of its operands, if it is linear.
func (l *lowerer) composed(v *ir.Value) (m byteMap, ok bool) {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	var second [8]uint8
	switch constant, isConstant := y.Bits(); v.Op {
	case ir.BitReverse:
		ok = true
	case ir.Shl, ir.ShrU, ir.ShrS, ir.RotL, ir.And:
		for j := range second {
			second[j] = uint8(constant)
		}
		ok = isConstant
	case ir.Xor, ir.Or, ir.Add:
		// Without a common bit, all three are the same. A doubling is a shift.
		a, b := l.byteMapOf(x), l.byteMapOf(y)
		second, ok = b.images, a.source == b.source && (v.Op == ir.Xor || x == y || a.reach()&b.reach() == 0)
	}
	if !ok {
		return m, false
	}
	m = l.byteMapOf(x)
	for j, image := range m.images {
		m.images[j] = uint8(v.Op.Lane()(ir.I8, ir.I8, uint64(image), uint64(second[j]), 0))
	}
	return m, true
}
