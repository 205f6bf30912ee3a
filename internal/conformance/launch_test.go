package conformance

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
)

// launcher has the signature that lanes gen gives a kernel of two arguments.
type launcher[A, B any] func(context.Context, *esimd.Queue, esimd.Range, A, B) error

// kernel is the ways to launch one kernel.
type kernel[A, B any] map[string]launcher[A, B]

// forms returns a kernel that runs source through ParallelFor.
func forms[A, B any](source func(esimd.Item, A, B)) kernel[A, B] {
	return kernel[A, B]{"ParallelFor": func(ctx context.Context, q *esimd.Queue, r esimd.Range, a A, b B) error {
		return q.ParallelFor(ctx, r, func(it esimd.Item) { source(it, a, b) })
	}}
}

// check launches each form of k over r, with fresh arguments from setUp, and hands them to verify.
func (k kernel[A, B]) check(t *testing.T, r esimd.Range, setUp func() (A, B), verify func(*testing.T, A, B)) {
	t.Helper()
	for name, launch := range k {
		t.Run(name, func(t *testing.T) {
			a, b := setUp()
			require.NoError(t, launch(t.Context(), esimd.Default(), r, a, b))
			verify(t, a, b)
		})
	}
}

// shape is an extent and a tile in HCC's and SYCL's order: the last index is fastest.
type shape struct{ extent, tile []int }

func (s shape) asRange() esimd.Range { return esimd.NDRange(s.extent, s.tile) }

// points lists the extent's indices in row-major order.
func (s shape) points() []esimd.Dim3 {
	var all []esimd.Dim3
	size := dim3(s.extent)
	for z := range size.Z {
		for y := range size.Y {
			for x := range size.X {
				all = append(all, esimd.Dim3{X: x, Y: y, Z: z})
			}
		}
	}
	return all
}

func dim3(sizes []int) esimd.Dim3 {
	padded := append([]int{1, 1}, sizes...)[len(sizes)-1:]
	return esimd.Dim3{X: padded[2], Y: padded[1], Z: padded[0]}
}
