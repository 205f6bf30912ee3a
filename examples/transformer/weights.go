package main

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"unsafe"

	"github.com/lanes/lanes/esimd"
)

type vector = *esimd.Buffer[float32]

// A matrix is weights on a device, in some format.
type matrix struct {
	bytes int
	times func(ctx context.Context, out, x vector) error
}

// A format is a way to store weights.
type format struct {
	matrix func(l *loader, rows, cols int) matrix
	// tolerance bounds the root mean square of the logits' errors, over that of the logits. Sums in another order
	// differ in their last bits, and where a product's input is rounded to 8 bits, that can become a whole step.
	tolerance float64
}

var formats = map[string]format{
	"f32":  {(*loader).f32, 1e-4},
	"bf16": {(*loader).bf16, 1e-4},
	"q8":   {(*loader).q8, 0.1},
	"q4":   {(*loader).q4, 0.1},
}

// A loader makes a model's buffers, with random numbers where another would read a file.
// After an error it makes no more, and returns nil. Closing the queue frees them.
type loader struct {
	ctx     context.Context
	q       *esimd.Queue
	seeds   *rand.Rand
	staging vector // holds a matrix until it is converted
	err     error
}

func buffer[T any](l *loader, n int) (b *esimd.Buffer[T]) {
	if l.err == nil {
		b, l.err = esimd.NewBuffer[T](l.q, n)
	}
	return b
}

func (l *loader) random(n int, mean, reach float32) vector {
	x := buffer[float32](l, n)
	if l.err == nil {
		l.err = RandomizeOn(l.ctx, l.q, x, l.seeds.Uint32(), mean, reach)
	}
	return x
}

// reachFor returns the reach of weights whose product with cols numbers keeps their variance.
func reachFor(cols int) float32 { return float32(math.Sqrt(3 / float64(cols))) }

// converted returns n random numbers, of which each T holds so many.
func converted[T any](l *loader, n, each int, reach float32, convert func(context.Context, *esimd.Queue, *esimd.Buffer[T], vector) error) *esimd.Buffer[T] {
	out := buffer[T](l, n/each)
	if l.err == nil {
		x := l.staging.Slice(0, n)
		l.err = cmp.Or(RandomizeOn(l.ctx, l.q, x, l.seeds.Uint32(), 0, reach), convert(l.ctx, l.q, out, x))
	}
	return out
}

func (l *loader) f32(rows, cols int) matrix {
	w := l.random(rows*cols, 0, reachFor(cols))
	return matrix{4 * rows * cols, func(ctx context.Context, out, x vector) error {
		return MatVecF32On(ctx, l.q, out, w, x)
	}}
}

func (l *loader) bf16(rows, cols int) matrix {
	w := converted(l, rows*cols, 1, reachFor(cols), ToBF16On)
	return matrix{2 * rows * cols, func(ctx context.Context, out, x vector) error {
		return MatVecBF16On(ctx, l.q, out, w, x)
	}}
}

// The products of blocks round their input to 8 bits, so that they can multiply integers.

func (l *loader) q8(rows, cols int) matrix {
	w, input := converted(l, rows*cols, blockSize, reachFor(cols), ToQ8On), buffer[block8](l, cols/blockSize)
	return matrix{rows * cols / blockSize * int(unsafe.Sizeof(block8{})), func(ctx context.Context, out, x vector) error {
		return cmp.Or(ToQ8On(ctx, l.q, input, x), MatVecQ8On(ctx, l.q, out, w, input))
	}}
}

func (l *loader) q4(rows, cols int) matrix {
	w, input := converted(l, rows*cols, blockSize, reachFor(cols), ToQ4On), buffer[block8](l, cols/blockSize)
	return matrix{rows * cols / blockSize * int(unsafe.Sizeof(block4{})), func(ctx context.Context, out, x vector) error {
		return cmp.Or(ToQ8On(ctx, l.q, input, x), MatVecQ4On(ctx, l.q, out, w, input))
	}}
}
