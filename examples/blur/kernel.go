package main

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/simd"
)

//go:generate go tool lanes gen

const (
	radius     = 2  // the filter is 1 4 6 4 1, down and then across
	channels   = 4  // bytes in a pixel
	block      = 64 // bytes that one work-item blurs
	groupItems = 32
)

// sums holds weighted sums of bytes. The weights total 256, so they fit.
type sums = simd.X64[uint16]

// blurRow blurs a block of a row. The items of a group share their column sums through local memory.
// src starts radius pixels above and to the left of dst, and its rows are a block longer.
//
//lanes:compile BlurRows
func blurRow(it esimd.Item, dst, src []uint8, stride int) {
	columns := esimd.Local[[(groupItems + 1) * block]uint16](it)
	at := it.GlobalID().Y*stride + it.GlobalID().X*block
	own := columns[it.LocalID().X*block:]

	sumDown(src[at:], stride).CopyTo(own)
	if it.LocalID().X == it.TileDim().X-1 {
		sumDown(src[at+block:], stride).CopyTo(own[block:])
	}
	it.Barrier()

	var taps [5]sums
	for i := range taps {
		taps[i] = simd.BlockLoad[sums](own, i*channels)
	}
	rounded := simd.ShiftAllRight(weigh(taps).Add(simd.Splat[sums](128)), 8)
	simd.BlockStore(dst, at, simd.Convert[simd.U8x64](rounded))
}

func sumDown(src []uint8, stride int) sums {
	var taps [5]sums
	for i := range taps {
		taps[i] = simd.Convert[sums](simd.BlockLoad[simd.U8x64](src, i*stride))
	}
	return weigh(taps)
}

func weigh(t [5]sums) sums {
	return t[0].Add(t[4]).Add(t[1].Add(t[3]).Mul(simd.Splat[sums](4))).Add(t[2].Mul(simd.Splat[sums](6)))
}
