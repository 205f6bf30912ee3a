package main

import (
	"github.com/lanes/lanes/bench/internal/suite"
	"github.com/lanes/lanes/bench/parallel/loops"
)

// The sizes, which peers.c repeats.
const (
	side          = 2048
	rows, cols    = 512, 1024
	width, height = 768, 512
	points, dims  = 1 << 15, 64
	byteCount     = 1 << 22
	grid          = 1024
)

// data is what the loops read and write. Each writes either out or counts.
type data struct {
	in, out []float32
	counts  []int32
	bytes   []byte
}

func newData() *data {
	d := &data{make([]float32, side*side+side), make([]float32, grid*grid), make([]int32, width*height), make([]byte, byteCount)}
	for i := range d.in {
		d.in[i] = suite.Fraction(uint32(i))
	}
	for i := range d.bytes {
		d.bytes[i] = byte(suite.Noise(uint32(i)))
	}
	return d
}

// checksum weighs each output by its place.
func (d *data) checksum() (sum float64) {
	for i, v := range d.out {
		sum += float64(v) * float64(i%251+1)
	}
	for i, v := range d.counts {
		sum += float64(v) * float64(i%251+1)
	}
	return sum
}

var mixed = []struct {
	name      string
	tolerance float64 // of the checksum
	run       func(*data)
}{
	{"matvec", 1e-6, func(d *data) { loops.MatVec(d.out[:side], d.in[:side*side], d.in[side*side:]) }},
	{"softmax", 1e-6, func(d *data) { loops.Softmax(d.out, d.in[:rows*cols], cols) }},
	{"mandelbrot", 1e-3, func(d *data) { loops.Mandelbrot(d.counts, width) }},
	{"nearest", 0, func(d *data) { d.counts[0] = int32(loops.Nearest(d.in[:points*dims], d.in[side*side:][:dims])) }},
	{"histogram", 0, func(d *data) { loops.Histogram((*[256]int32)(d.counts), d.bytes) }},
	{"stencil", 1e-6, func(d *data) { loops.Stencil(d.out, d.in, grid) }},
}

// pair is a parallel loop, and the same without the mark.
type pair struct {
	name             string
	marked, unmarked func(*data)
}

var computeBound = []pair{
	{"mandelbrot", func(d *data) { loops.Mandelbrot(d.counts, width) }, func(d *data) { loops.SerialMandelbrot(d.counts, width) }},
	{"silu, 1M", func(d *data) { loops.SiLU(d.out, d.in[:grid*grid]) }, func(d *data) { loops.SerialSiLU(d.out, d.in[:grid*grid]) }},
}

var short = []pair{
	{"silu", func(d *data) { loops.SiLU(d.out, d.in[:100]) }, func(d *data) { loops.SerialSiLU(d.out, d.in[:100]) }},
	{"sum", func(d *data) { d.out[0] = loops.Sum(d.in[:100]) }, func(d *data) { d.out[0] = loops.SerialSum(d.in[:100]) }},
}
