package interp

import (
	"bytes"
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// In a reference run, poison stands for a value that correct code may compute otherwise:
//
//   - the bits of a NaN, and fresh memory;
//   - in a fast function, whatever rounding.go cannot bound;
//   - what an atomic returns, and what atomics that do not commute leave.
//
// Such a value may be stored or returned, and then any other is admitted in its place. Wherever else poison
// matters, and in a data race, the whole run is Unspecified.

func isNaN(k ir.Kind, bits uint64) bool { return k.IsFloat() && math.IsNaN(k.Float(bits)) }

// hasLooseBits reports whether c is a float whose value is known, at least roughly, but whose bits are not.
func (c cell) hasLooseBits(k ir.Kind) bool {
	return c.bound != bound{mass: c.bound.mass} || isNaN(k, c.bits)
}

func (c cell) admits(k ir.Kind, got uint64) bool {
	switch {
	case c.poison || c.bits == got:
		return true
	case isNaN(k, c.bits):
		return isNaN(k, got)
	}
	return c.bound.err > 0 && math.Abs(k.Float(got)-k.Float(c.bits)) <= c.bound.err
}

// AdmitsResult reports whether got, of kind k, may stand for the reference run's ith result.
func (o *Outcome) AdmitsResult(i int, k ir.Kind, got Value) bool {
	return o.results[i].admits(k, got.Lanes[0])
}

// Mismatch returns the first offset at which got cannot stand for want, or -1.
// Want is the memory at address after the reference run.
func (o *Outcome) Mismatch(address int64, want, got []byte) int {
	if bytes.Equal(want, got) {
		return -1
	}
	shadow := o.shadow // a lookup changes its cache, and runs are compared concurrently
	for at := 0; at < len(want); {
		mark := shadow.markAt(address + int64(at))
		k := mark.float()
		switch {
		case k != ir.Void && at+k.Size() <= len(want) && shadow.holdsFloat(address+int64(at), k):
			c := shadow.load(address+int64(at), k, readLane(want[at:], k.Size()))
			if !c.admits(k, readLane(got[at:], k.Size())) {
				return at
			}
			at += k.Size()
		case mark == exact && want[at] != got[at]:
			return at
		default:
			at++
		}
	}
	return -1
}
