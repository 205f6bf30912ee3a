package difftest

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
)

// style is a way to draw numbers. Each finds faults that the others hide: one NaN spoils a whole sum, and
// random values never tie.
type style uint8

const (
	edgy style = iota
	tiny
	moderate
	anyBits
	numStyles
)

var floatEdges = []float64{
	0, 0.5, 1, 1.5, 2.5, 1 + 0x1p-12, 0.1, 255.5, 65520, 0x1p23 + 1, 0x1p31, 0x1p32, 0x1p63, 0x1p-149, 0x1p-126,
	math.SmallestNonzeroFloat64, math.MaxFloat32, math.MaxFloat64, math.Inf(1), math.NaN(),
}

// drawer makes the numbers of one trial.
type drawer struct {
	*rand.Rand
	n     int
	style style
}

// fill gives values to elements. Some slices get long runs, so that whole vectors go the same way.
func (d *drawer) fill(a Arg, l *layout, elems []byte) {
	change := []int{1, 1, 1, 5, 60}[d.IntN(5)]
	for i := range l.leaves {
		f := &l.leaves[i]
		usual := d.draw(a, f)
		for at := 0; at < len(elems); at += l.size {
			bits := usual
			if d.IntN(change) == 0 {
				bits = d.draw(a, f)
			}
			f.set(elems[at:], bits)
		}
		if a.sorted {
			sortLeaf(f, slices.Collect(slices.Chunk(elems, l.size)))
		}
	}
}

func sortLeaf(f *leaf, elems [][]byte) {
	values := make([]uint64, len(elems))
	for i, elem := range elems {
		values[i] = f.get(elem)
	}
	slices.Sort(values)
	for i, elem := range elems {
		f.set(elem, values[i])
	}
}

func (d *drawer) draw(a Arg, f *leaf) uint64 {
	switch {
	case f.kind == reflect.Bool:
		return d.Uint64N(2)
	case a.alphabet != "":
		return uint64(a.alphabet[d.IntN(len(a.alphabet))])
	case a.below != nil:
		return uint64(d.IntN(max(a.below.at(d.n), 1)))
	case a.lo < a.hi:
		return f.bitsOf(d.between(a.lo, a.hi, f.isFloat()))
	case d.style == tiny:
		return f.bitsOf(float64(d.IntN(5) - 1))
	case d.style == moderate:
		return f.bitsOf(d.NormFloat64() * 100)
	case d.style == anyBits || d.IntN(4) == 0:
		return d.Uint64()
	case f.isFloat():
		return f.bitsOf(math.Copysign(floatEdges[d.IntN(len(floatEdges))], d.Float64()-0.5))
	}
	// A power of two at which some type ends, or a shift count, give or take one.
	power := []int{0, 3, 4, 5, 6, 7, 8, 15, 16, 31, 32, 63}[d.IntN(12)] % (8 * f.size)
	return (1<<power + d.Uint64N(3) - 1) ^ -d.Uint64N(2)
}

func (d *drawer) between(lo, hi float64, isFloat bool) float64 {
	switch {
	case d.style == edgy && d.IntN(2) == 0:
		return []float64{lo, hi, min(max(0, lo), hi)}[d.IntN(3)]
	case isFloat:
		return lo + d.Float64()*(hi-lo)
	}
	return lo + math.Floor(d.Float64()*(hi-lo+1))
}

// outside returns an index that is not below length, and may look so once it is cut or scaled.
func (d *drawer) outside(length int) uint64 {
	return []uint64{uint64(length), uint64(length), math.MaxUint64, 1 << 30, 1 << 31, 1 << 32, 1 << 62, 1 << 63}[d.IntN(8)]
}
