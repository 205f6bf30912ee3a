package main

import (
	"context"
	"errors"
	"io"
	"math"
	"unsafe"

	"github.com/lanes/lanes/bench/internal/suite"

	"github.com/lanes/lanes/bench/kernels"
	"github.com/lanes/lanes/esimd"
)

// The sizes, which peers.cu repeats. Each array is far larger than a GPU's cache.
const (
	items         = 1 << 26
	sgemmSide     = 2048
	bodyCount     = 1 << 16
	transposeSide = 8192
	saxpyItems    = 2 * items
)

// benchmark makes its buffers, and returns a function that launches its kernel once.
type benchmark struct {
	name    string
	prepare func(context.Context, *bench) func() error
}

var benchmarks = []benchmark{
	{"sgemm", func(ctx context.Context, b *bench) func() error {
		const n = sgemmSide
		c, x, y := output[float32](b, n*n, asFloat), input[float32](b, n*n, fraction, 0), input[float32](b, n*n, fraction, n*n)
		return func() error {
			return kernels.SgemmOn(ctx, b.q, esimd.Over(n, n).Tile(kernels.Tile, kernels.Tile), c, x, y, n)
		}
	}},
	{"reduce", func(ctx context.Context, b *bench) func() error {
		sums, in := output[float32](b, items/kernels.GroupSize, asFloat), input[float32](b, items, fraction, 0)
		return func() error { return kernels.ReduceOn(ctx, b.q, esimd.Over(items).Tile(kernels.GroupSize), sums, in) }
	}},
	{"scan", func(ctx context.Context, b *bench) func() error {
		out, in := output[int32](b, items, asInteger), input[int32](b, items, suite.Noise, 0)
		return func() error { return kernels.ScanOn(ctx, b.q, esimd.Over(items).Tile(kernels.GroupSize), out, in) }
	}},
	{"nbody", func(ctx context.Context, b *bench) func() error {
		acc, bodies := output[kernels.Vec4](b, bodyCount, asFloat), input[kernels.Vec4](b, bodyCount, fraction, 0)
		return func() error {
			return kernels.NBodyOn(ctx, b.q, esimd.Over(bodyCount).Tile(kernels.NBodyGroup), acc, bodies, 0.01)
		}
	}},
	{"histogram", func(ctx context.Context, b *bench) func() error {
		bins, in := output[uint32](b, 256, asInteger), input[[4]uint8](b, items, suite.Noise, 0)
		return func() error {
			return kernels.HistogramOn(ctx, b.q, esimd.Over(items/16).Tile(kernels.GroupSize), bins, in)
		}
	}},
	{"transpose", func(ctx context.Context, b *bench) func() error {
		const n = transposeSide
		out, in := output[float32](b, n*n, asFloat), input[float32](b, n*n, fraction, 0)
		return func() error {
			return kernels.TransposeOn(ctx, b.q, esimd.Over(n, n).Tile(kernels.Tile, kernels.Tile), out, in, n)
		}
	}},
	{"saxpy", func(ctx context.Context, b *bench) func() error {
		y, x := output[float32](b, saxpyItems, asFloat), input[float32](b, saxpyItems, fraction, 0)
		return func() error { return SaxpyOn(ctx, b.q, esimd.Over(saxpyItems), 1.5, x, y) }
	}},
}

var launchAndWait = benchmark{"launch", func(ctx context.Context, b *bench) func() error {
	output[uint32](b, 1, asInteger)
	return func() error { return kernels.Empty(ctx, b.q, esimd.Over(1)) }
}}

// bench holds the buffers of one benchmark, and the first error in making them.
type bench struct {
	q        *esimd.Queue
	buffers  []io.Closer
	checksum func() (float64, error) // of the output
	err      error
}

func (b *bench) close() error {
	var err error
	for _, buffer := range b.buffers {
		err = errors.Join(err, buffer.Close())
	}
	return err
}

func newBuffer[T any](b *bench, n int) *esimd.Buffer[T] {
	buffer, err := esimd.NewBuffer[T](b.q, n)
	if b.err = errors.Join(b.err, err); err == nil {
		b.buffers = append(b.buffers, buffer)
	}
	return buffer
}

func wordsOf[T any](s []T) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0]))/4)
}

// input returns a buffer whose 32-bit words are word(first), word(first+1) and so on.
func input[T any](b *bench, n int, word func(uint32) uint32, first uint32) *esimd.Buffer[T] {
	buffer, host := newBuffer[T](b, n), make([]T, n)
	words := wordsOf(host)
	for i := range words {
		words[i] = word(first + uint32(i))
	}
	if b.err == nil {
		b.err = buffer.Write(context.Background(), host)
	}
	return buffer
}

// output returns a zeroed buffer. Its checksum weighs each word, as a float32 or an unsigned integer, by its place.
func output[T any](b *bench, n int, number func(word uint32) float64) *esimd.Buffer[T] {
	buffer := newBuffer[T](b, n)
	b.checksum = func() (sum float64, err error) {
		host := make([]T, n)
		err = buffer.Read(context.Background(), host)
		for i, word := range wordsOf(host) {
			sum += number(word) * float64(i%251+1)
		}
		return sum, err
	}
	return buffer
}

func asInteger(word uint32) float64 { return float64(word) }
func asFloat(word uint32) float64   { return math.Abs(float64(math.Float32frombits(word))) }
