package simd_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/simd"
)

func TestFaultsNameTheirCauseAndWriteNothing(t *testing.T) {
	type V = simd.I32x4
	var wide simd.I32x8
	v, all := simd.Of[V](0, 1, 2, 4), simd.FirstN(4, 4)
	before, s, bytes := v, make([]int32, 3, 16), make([]byte, 15, 16)
	for want, f := range map[string]func(){
		"Lane: index -1 out of range with length 4":         func() { v.Lane(-1) },
		"WithLane: index 4 out of range with length 4":      func() { v.WithLane(4, 0) },
		"Load: index 3 out of range with length 3":          func() { simd.Load[V](s) },
		"CopyTo: index 3 out of range with length 3":        func() { v.CopyTo(s) },
		"CompressTo: index 3 out of range with length 3":    func() { v.CompressTo(s, all) },
		"BlockLoad: index -1 out of range with length 3":    func() { simd.BlockLoad[V](s, -1) },
		"BlockStore: index 4 out of range with length 3":    func() { simd.BlockStore(s, 1, v) },
		"LoadMasked: index 3 out of range with length 3":    func() { simd.LoadMasked(s, all, v) },
		"StoreMasked: index 3 out of range with length 3":   func() { simd.StoreMasked(s, v, all) },
		"LoadBytes: index 15 out of range with length 15":   func() { simd.LoadBytes[V](bytes) },
		"StoreBytes: index 15 out of range with length 15":  func() { simd.StoreBytes(bytes, v) },
		"Gather: index -1 out of range with length 3":       func() { simd.Gather[V](s, v.Neg()) },
		"GatherBytes: index 12 out of range with length 12": func() { simd.GatherBytes[V](s, simd.Iota[V](0, 4)) },
		"Scatter: index 4 out of range with length 3":       func() { simd.Scatter(s, v, v) },
		"ScatterMasked: index 4 out of range with length 3": func() { simd.ScatterMasked(s, v, v, all) },
		"AtomicAdd: index 4 out of range with length 3":     func() { simd.AtomicAdd(s, v, v, all) },
		"Select: index 4 out of range with length 4":        func() { simd.Select[V](v, 1, 1) },
		"SetSelect: index 4 out of range with length 4":     func() { simd.SetSelect(&v, 1, 1, v) },
		"SetRegion: index 9 out of range with length 4":     func() { simd.SetRegion(&v, simd.Region{Width: 2, RowStride: 9}, v) },
		"Permute: index 4 out of range with length 4":       func() { simd.Permute[V](v, v) },
		"SetPermute: index 4 out of range with length 4":    func() { simd.SetPermute(&v, v, v.Not(), all) },
		"Slide: index 5 out of range with length 4":         func() { simd.Slide(v, v, 5) },
		"Mask.Lane: index 4 out of range with length 4":     func() { all.Lane(4) },
		"Mask.CopyTo: index 0 out of range with length 0":   func() { all.CopyTo(nil) },

		"Of: lane counts disagree: 4 and 2":         func() { simd.Of[V](1, 2) },
		"IfElse: lane counts disagree: 8 and 4":     func() { wide.IfElse(all, wide) },
		"Convert: lane counts disagree: 8 and 4":    func() { simd.Convert[simd.F32x8](v) },
		"Gather: lane counts disagree: 4 and 8":     func() { simd.Gather[V](s, wide) },
		"Scatter: lane counts disagree: 4 and 8":    func() { simd.Scatter(s, wide, v) },
		"ShiftLeft: lane counts disagree: 4 and 8":  func() { simd.ShiftLeft(v, wide) },
		"Concat: lane counts disagree: 4 and 8":     func() { simd.Concat[V](v, v) },
		"Interleave: lane counts disagree: 4 and 8": func() { simd.Interleave[V](v, v) },
		"Mask.Or: lane counts disagree: 4 and 8":    func() { all.Or(wide.ToMask()) },

		"DotAdd: lane counts disagree: 4 products are not 2 or 4 for each of 4 sums": func() { simd.DotAdd(v, v, v) },
		"BitCast: sizes disagree: 32 bytes in 8 lanes and 16 bytes in 4 lanes":       func() { simd.BitCast[simd.F32x8](v) },
		"ScatterBytes: byte offset 1 is not a multiple of the element size 4":        func() { simd.ScatterBytes(s, v, v) },
		"SelectRegion: Region.Width is 0, and must be at least 1":                    func() { simd.SelectRegion[V](v, simd.Region{}) },
		"MaskOf: a mask has 1 to 256 lanes, not 257":                                 func() { simd.MaskOf(257) },
		"Gather: index 18446744073709551615 out of range with length 3":              func() { simd.Gather[V](s, simd.U64x4{}.Not()) },

		"GatherBytesMasked: byte offset 2 is not a multiple of the element size 4":                               func() { simd.GatherBytesMasked(s, v, simd.MaskOf(4, 0b1100), v) },
		"BlockLoad2D: lane counts disagree: a block of 4 lanes is not made of rows of 8":                         func() { simd.BlockLoad2D[V, simd.I32x8](s, simd.Surface{}, 0, 0) },
		"MatMulAdd: lane counts disagree: 4, 8 and 8 are not rows*cols, rows*depth and depth*cols with cols = 4": func() { simd.MatMulAdd(v, wide, wide, 4) },
	} {
		assertFaults(t, "simd."+want, f)
	}
	assertFaults(t, "integer divide by zero", func() { v.Div(v) })
	assertFaults(t, "integer divide by zero", func() { simd.Rem(v, v) })
	assertFaults(t, "negative shift amount", func() { simd.ShiftAllLeft(v, -1) })
	assertFaults(t, "negative shift amount", func() { simd.ShiftRight(v, v.Neg()) })
	assert.Panics(t, func() { simd.BlockStore(s, math.MaxInt, v) })
	assert.Panics(t, func() { simd.SetSelect(&v, 1, math.MaxInt, v) })
	assert.NotPanics(t, func() { simd.Prefetch(s, -1) })

	assert.Equal(t, before, v)
	assert.Equal(t, make([]int32, 16), s[:16])
	assert.Equal(t, make([]byte, 16), bytes[:16])
}

func TestNoAllocation(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		var memory [16]float32
		s, index := memory[:], simd.Iota[simd.I32x8](0, 1)
		v := simd.Load[simd.F32x8](s).Add(simd.Convert[simd.F32x8](index))
		m := v.Less(simd.Splat[simd.F32x8](3)).Or(index.ToMask())
		v = simd.Pow(simd.Sqrt(v), simd.Exp(v)).MulAdd(v, simd.Gather[simd.F32x8](s, index)).IfElse(m, v)
		simd.SetRegion(&v, simd.Region{Width: 2}, simd.Select[simd.F32x4](v, 0, 2))
		simd.Scatter(s, index, simd.AtomicAdd(s, index, v, m))
		simd.AtomicCAS(s, index, v, v, m)
		v.CompressTo(s, m)
		simd.Interleave[simd.U8x8](simd.LoadBytes[simd.U8x4]("abcd"), simd.Of[simd.U8x4](1, 2, 3, 4))
		simd.Iota[x19[simd.Float16]](simd.Cast[simd.Float16](v.Sum()), simd.Float16{}).Sum()
	}))
}
