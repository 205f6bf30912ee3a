// Package twins holds the compiled code that is not committed: the twins of ../../workloads, and those of the loops of
// ../../kernels without their marks. run.sh copies the latter here, generates both, and builds with the tag generated.
package twins

import (
	"github.com/lanes/lanes/bench/workloads"
	"github.com/lanes/lanes/esimd"
)

// A Binder returns a call of a twin with the arguments of its function in ../native/peers.h.
type Binder func(args []any) func()

// The twins, by the names of those functions. Both are empty without the tag.
var (
	Workloads map[string]Binder
	Unmarked  map[string]Binder
)

// Occlusion is [workloads.Occlusion].
//
//lanes:compile occlusion fast
func Occlusion(image []float32, spheres []workloads.Sphere, n, samples int) {
	workloads.Occlusion(image, spheres, n, samples)
}

// Turbulence is [workloads.Turbulence].
//
//lanes:compile turbulence fast
func Turbulence(image []float32, table []int32, n, octaves int, pitch float32) {
	workloads.Turbulence(image, table, n, octaves, pitch)
}

// Binomial is [workloads.Binomial].
//
//lanes:compile binomial fast
func Binomial(put, spot, strike, years []float32, rate, vol float32) {
	workloads.Binomial(put, spot, strike, years, rate, vol)
}

// Volume is [workloads.Volume].
//
//lanes:compile volume fast
func Volume(image, density []float32, side, n int) { workloads.Volume(image, density, side, n) }

// Wave is [workloads.Wave].
//
//lanes:compile wave fast
func Wave(next, now, speed []float32, n int, c0, c1, c2, c3 float32) {
	workloads.Wave(next, now, speed, n, c0, c1, c2, c3)
}

// Packet is [workloads.Packet].
//
//lanes:compile packet fast
func Packet(it esimd.Item, depth []float32, nodes []workloads.Node, triangles []workloads.Triangle, n int) {
	workloads.Packet(it, depth, nodes, triangles, n)
}
