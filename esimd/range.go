package esimd

import "github.com/lanes/lanes/esimd/internal/engine"

// Dim3 is an id or a size. X varies fastest.
type Dim3 struct{ X, Y, Z int }

// Range is the shape of a launch. It is a value: its methods return a changed copy, and it can be used again
// and by many goroutines. A launch over a bad Range returns [ErrInvalidRange] before anything runs.
type Range engine.Range

// Over returns a range of so many items in X, Y and Z. Missing sizes are 1, and a 0 launches nothing.
// It has no groups until [Range.Tile] is called.
func Over(items ...int) Range { return Range(engine.NewRange(items, false)) }

// Grid returns a range of so many groups in X, Y and Z, as in CUDA. It needs [Range.Tile].
func Grid(groups ...int) Range { return Range(engine.NewRange(groups, true)) }

// NDRange returns a range of global items in groups of local, in SYCL's and HCC's order: the last size is X.
// The two have the same length, or local is empty and the range has no groups.
func NDRange(global, local []int) Range { return Range(engine.NewNDRange(global, local)) }

// Tile puts the items into groups of the given size in X, Y and Z, of at most 1024 items. Missing sizes are 1.
// The tile need not divide the range: groups at the far edges are smaller.
func (r Range) Tile(items ...int) Range {
	(*engine.Range)(&r).SetTile(items)
	return r
}

// WithLocal gives each group a dynamic segment of so many bytes, for [LocalSlice].
// A group's static and dynamic local memory together may be up to 16 MiB.
func (r Range) WithLocal(bytes int) Range {
	(*engine.Range)(&r).SetLocal(bytes)
	return r
}

// WithPrivate sets the size of each item's arena, [Item.Private]. It is 4 KiB unless set,
// and may be up to 64 MiB, and 256 MiB for all the items of a group.
func (r Range) WithPrivate(bytes int) Range {
	(*engine.Range)(&r).SetPrivate(bytes)
	return r
}

// With sets specialization constants for launches over the returned range. The last value for a constant wins.
func (r Range) With(values ...SpecValue) Range {
	for _, v := range values {
		(*engine.Range)(&r).AddSpec(engine.SpecValue(v))
	}
	return r
}
