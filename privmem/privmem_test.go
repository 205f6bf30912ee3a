package privmem_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/privmem"
)

func TestPiecesAreAlignedZeroedAndApart(t *testing.T) {
	var arena privmem.Arena
	for range 3 {
		var pieces [][]int32
		for i := range 40 {
			privmem.Alloc[byte](&arena, 1, 0)
			align := 1 << (i % 14)
			piece := privmem.Alloc[int32](&arena, i*37, align)
			require.Zero(t, uintptr(unsafe.Pointer(unsafe.SliceData(piece)))%uintptr(max(align, 4)))
			require.Equal(t, make([]int32, i*37), piece[:cap(piece)])
			copy(piece, slices.Repeat([]int32{int32(i)}, len(piece)))
			pieces = append(pieces, piece)
		}
		for i, piece := range pieces {
			require.Equal(t, slices.Repeat([]int32{int32(i)}, len(piece)), piece)
		}
		arena.Reset()
	}
	assert.Zero(t, testing.AllocsPerRun(10, func() { privmem.Alloc[int64](&arena, 1000, 64); arena.Reset() }))
}

func TestBadArgumentsPanic(t *testing.T) {
	var arena privmem.Arena
	assert.PanicsWithError(t, "privmem: Alloc of a negative length, -1", func() { privmem.Alloc[byte](&arena, -1, 0) })
	assert.Panics(t, func() { privmem.Alloc[byte](&arena, 1, 3) })
	assert.Panics(t, func() { privmem.Alloc[int64](&arena, math.MaxInt/4+2, 0) })
	assert.Panics(t, func() { privmem.Alloc[struct{ p [1]*int }](&arena, 1, 0) })
	assert.Len(t, privmem.Alloc[byte](&arena, 1, 0), 1)
}

func ExampleAlloc() {
	var arena privmem.Arena
	for n := 2; n <= 3; n++ {
		row := privmem.Alloc[float32](&arena, n, 64)
		row[n-1]++
		fmt.Println(row)
		arena.Reset()
	}
	// Output:
	// [0 1]
	// [0 0 1]
}
