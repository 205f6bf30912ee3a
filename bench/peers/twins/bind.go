//go:build generated

package twins

import (
	"context"

	"github.com/lanes/lanes/bench/workloads"
	"github.com/lanes/lanes/esimd"
)

func init() {
	Workloads = map[string]Binder{
		"peer_occlusion": func(a []any) func() {
			image, spheres, n, samples := a[0].([]float32), a[1].([]workloads.Sphere), a[3].(int), a[4].(int)
			return func() { occlusion(image, spheres, n, samples) }
		},
		"peer_turbulence": func(a []any) func() {
			image, table, n, octaves, pitch := a[0].([]float32), a[1].([]int32), a[2].(int), a[3].(int), a[4].(float32)
			return func() { turbulence(image, table, n, octaves, pitch) }
		},
		"peer_binomial": func(a []any) func() {
			put, spot, strike, years, rate, vol := a[0].([]float32), a[1].([]float32), a[2].([]float32), a[3].([]float32), a[5].(float32), a[6].(float32)
			return func() { binomial(put, spot, strike, years, rate, vol) }
		},
		"peer_volume": func(a []any) func() {
			image, density, side, n := a[0].([]float32), a[1].([]float32), a[2].(int), a[3].(int)
			return func() { volume(image, density, side, n) }
		},
		"peer_wave": func(a []any) func() {
			next, now, speed, n, c0, c1, c2, c3 := a[0].([]float32), a[1].([]float32), a[2].([]float32), a[3].(int), a[4].(float32), a[5].(float32), a[6].(float32), a[7].(float32)
			return func() { wave(next, now, speed, n, c0, c1, c2, c3) }
		},
		"peer_packet": func(a []any) func() {
			depth, nodes, triangles, n := a[0].([]float32), a[1].([]workloads.Node), a[2].([]workloads.Triangle), a[3].(int)
			q, r := esimd.NewQueue(esimd.Workers(1)), esimd.Over(n, n).Tile(8, 8)
			return func() {
				if err := packet(context.Background(), q, r, depth, nodes, triangles, n); err != nil {
					panic(err)
				}
			}
		},
	}
	Unmarked = map[string]Binder{
		"peer_saxpy": func(a []any) func() {
			y, x, factor := a[0].([]float32), a[1].([]float32), a[3].(float32)
			return func() { Saxpy(y, x, factor) }
		},
		"peer_dot_f32": func(a []any) func() {
			out, x, y := a[0].([]float32), a[1].([]float32), a[2].([]float32)
			return func() { out[0] = DotF32(x, y) }
		},
		"peer_dot_i8": func(a []any) func() {
			out, x, y := a[0].([]int32), a[1].([]int8), a[2].([]int8)
			return func() { out[0] = DotI8(x, y) }
		},
		"peer_mandelbrot": func(a []any) func() {
			out, w, h, limit, x0, y0, dx, dy := a[0].([]int32), a[1].(int), a[2].(int), a[3].(int), a[4].(float32), a[5].(float32), a[6].(float32), a[7].(float32)
			return func() { Mandelbrot(out, w, h, limit, x0, y0, dx, dy) }
		},
		"peer_black_scholes": func(a []any) func() {
			call, spot, strike, years, rate, vol := a[0].([]float32), a[1].([]float32), a[2].([]float32), a[3].([]float32), a[5].(float32), a[6].(float32)
			return func() { BlackScholes(call, spot, strike, years, rate, vol) }
		},
		"peer_gray": func(a []any) func() {
			out, rgba := a[0].([]uint8), a[1].([]uint8)
			return func() { Gray(out, rgba) }
		},
		"peer_blur": func(a []any) func() {
			out, in, w, h := a[0].([]uint8), a[1].([]uint8), a[2].(int), a[3].(int)
			return func() { Blur(out, in, w, h) }
		},
		"peer_stencil": func(a []any) func() {
			out, in, w, h, c0, c1 := a[0].([]float32), a[1].([]float32), a[2].(int), a[3].(int), a[4].(float32), a[5].(float32)
			return func() { Stencil(out, in, w, h, c0, c1) }
		},
		"peer_count": func(a []any) func() {
			out, in, value := a[0].([]int32), a[1].([]uint8), a[3].(int)
			return func() { out[0] = int32(Count(in, uint8(value))) }
		},
		"peer_filter": func(a []any) func() {
			kept, out, in, n, threshold := a[0].([]int32), a[1].([]int32), a[2].([]int32), a[3].(int), a[4].(int)
			return func() { kept[0] = int32(Filter(out[:n], in, int32(threshold))) }
		},
		"peer_gather": func(a []any) func() {
			out, table, index := a[0].([]float32), a[1].([]float32), a[2].([]int32)
			return func() { Gather(out, table, index) }
		},
		"peer_softmax": func(a []any) func() {
			out, in, rows, cols := a[0].([]float32), a[1].([]float32), a[2].(int), a[3].(int)
			return func() { Softmax(out, in, rows, cols) }
		},
	}
}
