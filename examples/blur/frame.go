package main

import (
	"context"
	"image"
	"image/draw"

	"github.com/lanes/lanes/esimd"
)

// A frame is a picture inside a margin, so that a filter needs no special case at the edges.
// Its colours are premultiplied by alpha, which keeps those of transparent pixels from bleeding.
type frame struct {
	*image.RGBA     // the picture is at (0, 0)
	w, h        int // without the margin
}

func newFrame(picture image.Image) frame {
	size := picture.Bounds().Size()
	f := frame{w: size.X, h: size.Y}
	f.RGBA = image.NewRGBA(image.Rect(-radius, -radius, (f.blocks()+1)*block/channels-radius, f.h+radius))
	draw.Draw(f.RGBA, f.picture().Bounds(), picture, picture.Bounds().Min, draw.Src)
	return f
}

// blocks is the number of work-items in a row.
func (f frame) blocks() int { return (f.w*channels + block - 1) / block }

func (f frame) picture() image.Image { return f.SubImage(image.Rect(0, 0, f.w, f.h)) }

// from returns the bytes from a pixel onward.
func (f frame) from(x, y int) []uint8 { return f.Pix[f.PixOffset(x, y):] }

// extendEdges repeats the outermost pixels into the margin.
func (f frame) extendEdges() {
	for y := range f.h {
		for i := 1; i <= radius; i++ {
			f.SetRGBA(-i, y, f.RGBAAt(0, y))
			f.SetRGBA(f.w-1+i, y, f.RGBAAt(f.w-1, y))
		}
	}
	for i := 1; i <= radius; i++ {
		copy(f.from(-radius, -i), f.from(-radius, 0)[:f.Stride])
		copy(f.from(-radius, f.h-1+i), f.from(-radius, f.h-1)[:f.Stride])
	}
}

// A filter blurs src into dst, a frame of the same size.
type filter func(dst, src frame) error

// onQueue returns the filter that launches the kernel.
func onQueue(q *esimd.Queue) filter {
	return func(dst, src frame) error {
		r := esimd.Over(src.blocks(), src.h).Tile(groupItems, 1)
		return BlurRows(context.Background(), q, r, dst.from(0, 0), src.Pix, src.Stride)
	}
}

// plainLoop is the same two-step filter in plain Go, on one goroutine.
func plainLoop(dst, src frame) error {
	columns := make([]uint16, (src.w+2*radius)*channels)
	for y := range src.h {
		row := func(dy int) []uint8 { return src.from(-radius, y+dy)[:len(columns)] }
		a, b, c, d, e := row(-2), row(-1), row(0), row(1), row(2)
		for i := range columns {
			columns[i] = uint16(a[i]) + 4*(uint16(b[i])+uint16(d[i])) + 6*uint16(c[i]) + uint16(e[i])
		}
		out := dst.from(0, y)[:src.w*channels]
		for i := range out {
			t := columns[i : i+4*channels+1]
			out[i] = uint8((t[0] + 4*(t[channels]+t[3*channels]) + 6*t[2*channels] + t[4*channels] + 128) >> 8)
		}
	}
	return nil
}
