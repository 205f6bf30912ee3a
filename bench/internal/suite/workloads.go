package suite

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanes/lanes/bench/workloads"
)

// Workloads are the benchmarks of ISPC's kinds. They run on one thread, and have no Twin here: ../../peers/twins makes those.
var Workloads = []Benchmark{
	{"occlusion", func(m *maker) Problem {
		n, samples := m.size(128, 37), 32
		image := zeros[float32](m, n*n)
		spheres := []workloads.Sphere{
			{Centre: workloads.Vec3{X: -1.1, Z: -3.6}, Radius: 0.5},
			{Centre: workloads.Vec3{X: -0.1, Y: 0.1, Z: -3}, Radius: 0.6},
			{Centre: workloads.Vec3{X: 0.8, Y: -0.1, Z: -2.3}, Radius: 0.4},
		}
		return Problem{
			Symbol: "peer_occlusion", Args: []any{image, spheres, len(spheres), n, samples}, Bytes: 4 * n * n,
			serial: func() { workloads.Occlusion(image, spheres, n, samples) },
			check:  mostlyWithin(image, 1e-5, 0.01), // rounding decides whether a ray grazes a sphere
		}
	}},
	{"noise", func(m *maker) Problem {
		const octaves, pitch = 8, float32(0.04)
		n := m.size(192, 37)
		image, table := zeros[float32](m, n*n), zeros[int32](m, 512)
		for i, v := range m.rng.Perm(256) {
			table[i], table[256+i] = int32(v), int32(v)
		}
		return Problem{
			Symbol: "peer_turbulence", Args: []any{image, table, n, octaves, pitch}, Bytes: 4 * n * n,
			serial: func() { workloads.Turbulence(image, table, n, octaves, pitch) },
			check:  within(image, 1e-4, 0),
		}
	}},
	{"binomial", func(m *maker) Problem {
		const rate, vol float32 = 0.02, 0.3
		n := m.size(4096, 77)
		put, spot, strike, years := zeros[float32](m, n), floats(m, n, 5, 30), floats(m, n, 5, 30), floats(m, n, 0.25, 10)
		return Problem{
			Symbol: "peer_binomial", Args: []any{put, spot, strike, years, n, rate, vol}, Bytes: 16 * n,
			serial: func() { workloads.Binomial(put, spot, strike, years, rate, vol) },
			check:  within(put, 2e-3, 0),
		}
	}},
	{"volume", func(m *maker) Problem {
		const side = 40
		n := m.size(64, 21)
		image, density := zeros[float32](m, n*n), lumpyBall(m, side)
		return Problem{
			Symbol: "peer_volume", Args: []any{image, density, side, n}, Bytes: 4 * (n*n + len(density)),
			serial: func() { workloads.Volume(image, density, side, n) },
			check:  mostlyWithin(image, 1e-4, 0.01), // rounding decides whether a ray makes one more step
		}
	}},
	{"wave", func(m *maker) Problem {
		const c0, c1, c2, c3 float32 = -49.0 / 6, 1.5, -0.15, 1.0 / 90
		n := m.size(70, 27)
		next, now, speed := floats(m, n*n*n, -1, 1), floats(m, n*n*n, -1, 1), floats(m, n*n*n, 0.05, 0.1)
		return Problem{
			Symbol: "peer_wave", Args: []any{next, now, speed, n, c0, c1, c2, c3}, Bytes: 16 * n * n * n,
			serial: func() { workloads.Wave(next, now, speed, n, c0, c1, c2, c3) },
			check:  within(next, 1e-5, 0),
		}
	}},
	{"packet", func(m *maker) Problem {
		n := m.size(256, 32)
		depth, triangles := zeros[float32](m, n*n), scatteredTriangles(m, m.size(2048, 256))
		nodes := appendTree(nil, triangles, 0)
		return Problem{
			Symbol: "peer_packet", Args: []any{depth, nodes, triangles, n}, Bytes: 4 * n * n,
			serial: func() { workloads.Rays(depth, nodes, triangles, n) },
			check:  mostlyWithin(depth, 1e-3, 0.001), // rounding decides whether a ray grazes an edge
		}
	}},
}

// lumpyBall returns side³ densities that are 0 outside a ball with an uneven surface.
func lumpyBall(m *maker, side int) []float32 {
	density := zeros[float32](m, side*side*side)
	for i := range density {
		at := func(stride int) float64 { return float64(i/stride%side)/float64(side-1) - 0.5 }
		x, y, z := at(1), at(side), at(side*side)
		lumps := math.Sin(17*x) * math.Sin(13*y+1) * math.Sin(11*z+2)
		density[i] = float32(max(0, 4*(0.42+0.1*lumps-math.Sqrt(x*x+y*y+z*z))))
	}
	return density
}

// scatteredTriangles returns n small triangles in front of the eye.
func scatteredTriangles(m *maker, n int) []workloads.Triangle {
	within := func(reach float32) workloads.Vec3 {
		draw := func() float32 { return reach * (2*m.rng.Float32() - 1) }
		return workloads.Vec3{X: draw(), Y: draw(), Z: draw()}
	}
	triangles := zeros[workloads.Triangle](m, n)
	for i := range triangles {
		triangles[i] = workloads.Triangle{Corner: within(1).Add(workloads.Vec3{Z: -3}), U: within(0.12), V: within(0.12)}
	}
	return triangles
}

// appendTree appends the nodes over some triangles, which start at index first. It sorts them along their longest side and halves them.
func appendTree(nodes []workloads.Node, triangles []workloads.Triangle, first int) []workloads.Node {
	const leaf = 4
	at, box := len(nodes), boundsOf(triangles)
	if len(triangles) <= leaf {
		return append(nodes, workloads.Node{Bounds: box, First: int32(first), Count: int32(len(triangles))})
	}
	sides := []float32{box.Hi.X - box.Lo.X, box.Hi.Y - box.Lo.Y, box.Hi.Z - box.Lo.Z}
	axis := slices.Index(sides, slices.Max(sides))
	key := func(t workloads.Triangle) float32 { return [3]float32{t.Corner.X, t.Corner.Y, -t.Corner.Z}[axis] } // the nearer half first
	slices.SortFunc(triangles, func(a, b workloads.Triangle) int { return cmp.Compare(key(a), key(b)) })
	half := len(triangles) / 2
	nodes = appendTree(append(nodes, workloads.Node{Bounds: box}), triangles[:half], first)
	nodes[at].First = int32(len(nodes))
	return appendTree(nodes, triangles[half:], first+half)
}

func boundsOf(triangles []workloads.Triangle) workloads.Box {
	lo, hi := triangles[0].Corner, triangles[0].Corner
	for _, t := range triangles {
		for _, p := range []workloads.Vec3{t.Corner, t.Corner.Add(t.U), t.Corner.Add(t.V)} {
			lo = workloads.Vec3{X: min(lo.X, p.X), Y: min(lo.Y, p.Y), Z: min(lo.Z, p.Z)}
			hi = workloads.Vec3{X: max(hi.X, p.X), Y: max(hi.Y, p.Y), Z: max(hi.Z, p.Z)}
		}
	}
	return workloads.Box{Lo: lo, Hi: hi}
}
