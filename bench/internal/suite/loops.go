package suite

import (
	"bytes"

	"github.com/lanes/lanes/bench/kernels"
	"github.com/lanes/lanes/esimd"
	tiled "github.com/lanes/lanes/examples/sgemm"
)

// Loops are the benchmarks that run on one thread.
var Loops = []Benchmark{
	{"saxpy-4K", saxpy(kernels.Saxpy, 4096)},
	{"saxpy-16M", saxpy(kernels.Saxpy, 16<<20)},
	{"dot-f32", func(m *maker) Problem {
		n := m.size(768, 211)
		x, y, out := floats(m, n, -1, 1), floats(m, n, -1, 1), zeros[float32](m, 1)
		return Problem{
			Symbol: "peer_dot_f32", Args: []any{out, x, y, n}, Bytes: 8 * n,
			Twin:  func() { out[0] = kernels.DotF32(x, y) },
			check: within(out, 1e-4, 0),
		}
	}},
	{"dot-i8", func(m *maker) Problem {
		n := m.size(1024, 467)
		x, y, out := ints[int8](m, n, -128, 128), ints[int8](m, n, -128, 128), zeros[int32](m, 1)
		return Problem{
			Symbol: "peer_dot_i8", Args: []any{out, x, y, n}, Bytes: 2 * n,
			Twin:  func() { out[0] = kernels.DotI8(x, y) },
			check: exact(out),
		}
	}},
	{"mandelbrot", func(m *maker) Problem {
		const limit = 256
		const x0, y0 float32 = -2, -1
		w, h := m.size(768, 93), m.size(512, 64)
		dx, dy := 3/float32(w), 2/float32(h)
		out, steps := zeros[int32](m, w*h), 0
		kernels.Mandelbrot(out, w, h, limit, x0, y0, dx, dy)
		for _, count := range out {
			steps += int(count)
		}
		clear(out)
		return Problem{
			Symbol: "peer_mandelbrot", Args: []any{out, w, h, limit, x0, y0, dx, dy}, Bytes: 4 * w * h, Flops: 8 * steps,
			Twin:  func() { kernels.Mandelbrot(out, w, h, limit, x0, y0, dx, dy) },
			check: mostlyWithin(out, 0, 0.005), // rounding changes the count near the set's edge
		}
	}},
	{"black-scholes", func(m *maker) Problem {
		const rate, vol float32 = 0.02, 0.3
		n := m.size(65536, 1021)
		spot, strike, years := floats(m, n, 5, 30), floats(m, n, 0.5, 1.5), floats(m, n, 0.25, 10)
		out := zeros[float32](m, n)
		// Strikes near the spot keep exp(-d*d/2) clear of subnormals and slow paths.
		for i := range strike {
			strike[i] *= spot[i]
		}
		return Problem{
			Symbol: "peer_black_scholes", Args: []any{out, spot, strike, years, n, rate, vol}, Bytes: 16 * n, Flops: 94 * n,
			Twin:  func() { kernels.BlackScholes(out, spot, strike, years, rate, vol) },
			check: within(out, 1e-4, 0),
		}
	}},
	{"gray", func(m *maker) Problem {
		n := m.size(1920*1080, 1021)
		rgba, out := ints[uint8](m, 4*n, 0, 256), zeros[uint8](m, n)
		return Problem{
			Symbol: "peer_gray", Args: []any{out, rgba, n}, Bytes: 5 * n,
			Twin:  func() { kernels.Gray(out, rgba) },
			check: exact(out),
		}
	}},
	{"blur", func(m *maker) Problem {
		w, h := m.size(1920, 211), m.size(1080, 7)
		in, out := ints[uint8](m, w*h, 0, 256), zeros[uint8](m, w*h)
		return Problem{
			Symbol: "peer_blur", Args: []any{out, in, w, h}, Bytes: 2 * w * h,
			Twin:  func() { kernels.Blur(out, in, w, h) },
			check: exact(out),
		}
	}},
	{"stencil", func(m *maker) Problem {
		const c0, c1 float32 = 0.6, 0.1
		w, h := m.size(512, 93), m.size(512, 7)
		in, out := floats(m, w*h, 0, 1), zeros[float32](m, w*h)
		return Problem{
			Symbol: "peer_stencil", Args: []any{out, in, w, h, c0, c1}, Bytes: 8 * w * h,
			Twin:  func() { kernels.Stencil(out, in, w, h, c0, c1) },
			check: within(out, 1e-6, 0),
		}
	}},
	{"count", func(m *maker) Problem {
		const value = 10
		n := m.size(64<<10, 40009)
		in, out := ints[uint8](m, n, 0, 256), zeros[int32](m, 1)
		return Problem{
			Symbol: "peer_count", Args: []any{out, in, n, value}, Bytes: n,
			Twin:  func() { out[0] = int32(kernels.Count(in, value)) },
			Std:   func() { out[0] = int32(bytes.Count(in, []byte{value})) },
			check: exact(out),
		}
	}},
	{"filter", func(m *maker) Problem {
		const threshold = 499
		n := m.size(65536, 1021)
		in, out := ints[int32](m, n, 0, 1000), zeros[int32](m, n+1)
		return Problem{
			Symbol: "peer_filter", Args: []any{out[n:], out, in, n, threshold}, Bytes: 6 * n,
			Twin:   func() { out[n] = int32(kernels.Filter(out[:n], in, threshold)) },
			inputs: []any{in},
			check:  exactPrefix(out),
		}
	}},
	{"gather", func(m *maker) Problem {
		const size = 4096
		n := m.size(65536, 1021)
		table, index, out := floats(m, size, -1, 1), ints[int32](m, n, 0, size), zeros[float32](m, n)
		return Problem{
			Symbol: "peer_gather", Args: []any{out, table, index, n}, Bytes: 12 * n,
			Twin:  func() { kernels.Gather(out, table, index) },
			check: exact(out),
		}
	}},
	{"softmax", func(m *maker) Problem {
		rows, cols := m.size(64, 3), m.size(1024, 211)
		in, out := floats(m, rows*cols, -8, 8), zeros[float32](m, rows*cols)
		return Problem{
			Symbol: "peer_softmax", Args: []any{out, in, rows, cols}, Bytes: 8 * rows * cols, Flops: 16 * rows * cols,
			Twin:  func() { kernels.Softmax(out, in, rows, cols) },
			check: within(out, 0, 2e-5),
		}
	}},
}

// Variants are other spellings of the problems above. They count in no summary.
var Variants = []Benchmark{
	{"saxpy-4K-strict", saxpy(kernels.SaxpyStrict, 4096)},
	{"saxpy-4K-vec", func(m *maker) Problem {
		p := saxpy(kernels.SaxpyVec, 4096)(m)
		p.serial = func() { kernels.Saxpy(p.Args[0].([]float32), p.Args[1].([]float32), p.Args[3].(float32)) }
		return p
	}},
}

// VecSgemm is the matrix product in explicit vectors, on one thread.
var VecSgemm = Benchmark{"sgemm-vec", product(512, func(_ *esimd.Queue, c, a, b []float32, n int) { tiled.Multiply(c, a, b, n, n, n) })}

func saxpy(twin func(y, x []float32, a float32), full int) func(*maker) Problem {
	return func(m *maker) Problem {
		const a float32 = 0.7
		n := m.size(full, 211)
		x, y := floats(m, n, -1, 1), floats(m, n, -1, 1)
		return Problem{
			Symbol: "peer_saxpy", Args: []any{y, x, n, a}, Bytes: 12 * n,
			Twin:   func() { twin(y, x, a) },
			inputs: []any{y, x},
			check:  within(y, 1e-6, 0),
		}
	}
}
