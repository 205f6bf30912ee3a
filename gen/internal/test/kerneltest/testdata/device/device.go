// Package device holds kernels that test a queue: its launchers, buffers, errors and limits.
package device

import (
	"encoding/binary"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/privmem"
	"github.com/lanes/lanes/simd"
	"github.com/lanes/lanes/simd/vmath"
)

//lanes:compile Axpy gpu T=float32,int64
func axpy[T float32 | int64 | int8](it esimd.Item, a T, x, y []T) {
	i := it.GlobalID().X
	y[i] += T(a * x[i])
}

//lanes:compile Count gpu
func count(it esimd.Item, counts []int32) { counts[it.GlobalID().X]++ }

// A slice whose type is a parameter has no buffer, and nor has a receiver.
//
//lanes:compile Shift gpu S=numbers
func shift[S ~[]int32](it esimd.Item, by S, to, on []int32) {
	i := it.GlobalID().X
	to[i] = on[i] + by[i]
}

//lanes:compile Spread gpu
func (n numbers) spread(it esimd.Item, out []int32) { out[it.GlobalID().X] = n[len(n)-1] }

// Each item sees its own store through the other slice, if they overlap as the test makes them.
//
//lanes:compile Overlap gpu
func overlap(it esimd.Item, a, b []int16) {
	i := 4 * it.GlobalID().X
	a[i+1] = int16(i)
	b[i+1] = b[i] + 1
}

type (
	settings struct {
		scale  float64
		offset [3]int8
		negate bool
	}
	totals  struct{ sum, items int64 }
	numbers []int32
)

var (
	weights [300]int32
	visits  int32
	bias    = esimd.NewSpecConst[int16](1)
)

//lanes:compile Everything gpu
func (s settings) everything(it esimd.Item, text string, out numbers, t, absent *totals, more ...uint8) {
	i := it.GlobalID().X
	x := int32(float64(text[i])*s.scale) + int32(s.offset[i%3]) + weights[i] + int32(bias.Get(it)) + int32(more[i%len(more)])
	if s.negate && absent == nil {
		x = -x
	}
	out[i] = x
	esimd.AtomicAdd(&t.sum, int64(x))
	esimd.AtomicAdd(&t.items, 1)
	esimd.AtomicAdd(&visits, 1)
}

// An item that fails leaves the others at a barrier, and waiting for its flag.
//
//lanes:compile Fail gpu
func fail(it esimd.Item, index, data []int) {
	done := esimd.Local[bool](it)
	id := it.GlobalID()
	at := index[it.GlobalLinearID()]
	if at == -7 {
		panic("seven")
	}
	x := esimd.Reduce(it.Group(), data[at]/(at-3), esimd.Sum)
	if id == it.TileOrigin() {
		*done = x > -1000
	}
	for it.Barrier(); !*done; {
		it.Barrier()
	}
}

//lanes:compile Spin gpu
func spin(it esimd.Item, trips int, out []uint64) {
	x := uint64(it.GlobalID().X)
	for i := range trips {
		x = x*6364136223846793005 + uint64(i)
	}
	out[0] = x
}

// Items at the far corner and along the axes add up their ids.
//
//lanes:compile Extremes gpu
func extremes(it esimd.Item, sums []int) {
	id, size := it.GlobalID(), it.GlobalRange()
	if i := it.GlobalLinearID(); i%1_000_003 == 0 || i == size.X*size.Y*size.Z-1 {
		esimd.AtomicAdd(&sums[0], id.X+id.Y+id.Z)
		esimd.AtomicAdd(&sums[1], it.GroupLinearID()+it.LocalLinearID())
	}
}

// Local memory is zero on entry, though the group before filled it.
//
//lanes:compile Segment gpu
func segment(it esimd.Item, n int, out []int64) {
	static := esimd.Local[[1500]int64](it)
	odd, words := esimd.LocalSlice[byte](it, 3), esimd.LocalSlice[int64](it, n)
	sum := int64(odd[2])
	for i := it.LocalID().X; i < n; i += it.TileDim().X {
		sum += words[i] + static[i%len(static)]
	}
	it.Barrier()
	for i := it.LocalID().X; i < n; i += it.TileDim().X {
		words[i] = 1
		esimd.AtomicAdd(&static[i%len(static)], 1)
	}
	it.Barrier()
	out[it.GlobalID().X] = sum + words[n-1]
}

//lanes:compile Arenas gpu
func arenas(it esimd.Item, n int, out []int) {
	i := it.GlobalLinearID()
	own := privmem.Alloc[int](it.Private(), n, 0)
	for j := range own {
		own[j] += i + j
	}
	out[i] = own[i%n]
}

// It holds more values than a thread of the largest group has registers.
//
//lanes:compile Crowded gpu
func crowded(it esimd.Item, data []uint32) {
	row := data[it.GlobalID().X*96:]
	v := simd.Load[simd.Vec[uint32, [96]uint32]](row)
	it.Barrier()
	v.Mul(simd.Splat[simd.Vec[uint32, [96]uint32]](v.Sum())).CopyTo(row)
}

//lanes:compile Unaligned gpu
func unaligned(it esimd.Item, bytes []byte, out []uint64) {
	i := it.GlobalID().X
	out[i] = binary.LittleEndian.Uint64(bytes[i:]) + simd.LoadBytes[simd.U64x2](bytes[i:]).Sum()
}

//lanes:compile Elementary gpu T=float32,float64
func elementary[T float32 | float64](it esimd.Item, in []T, out [][11]T) {
	i := it.GlobalID().X
	x := in[i]
	half, brain := simd.Cast[simd.Float16](x), simd.Cast[simd.BFloat16](x)
	out[i] = [11]T{vmath.Exp(x), vmath.Log(x), vmath.Sin(x), vmath.Tanh(x), vmath.Pow(x, 1.7), vmath.Erf(x),
		vmath.Asin(x), vmath.Acos(x), vmath.Mod(x, 1e-9), simd.Cast[T](half), simd.Cast[T](brain)}
}
