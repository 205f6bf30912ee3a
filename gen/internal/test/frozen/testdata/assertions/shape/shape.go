// Package shape has what the generated files of another package can and cannot name.
package shape

import big "math/bits"

// Scale is exported, and shift is not.
const (
	Scale = 1.0 / 3
	_
	shift = iota
	again
)

// Box hides its fields.
type Box struct {
	base
	rows []row
}

type (
	base struct{ Bias int32 }
	row  struct{ v uint32 }
)

// NewBox returns a box whose row 1 weighs 20.
func NewBox() *Box { return &Box{base{4}, []row{{1}, {3}}} }

// Weight is inlined.
func (b *Box) Weight(i int) int32 { return int32(big.OnesCount32(b.rows[i].v))<<again + b.Bias }
