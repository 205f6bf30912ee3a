package everyday

import "math"

type vec3 struct{ x, y, z float32 }

func (a vec3) add(b vec3) vec3 { return vec3{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec3) sub(b vec3) vec3 { return vec3{a.x - b.x, a.y - b.y, a.z - b.z} }

func (a vec3) scale(k float32) vec3 {
	return vec3{float32(a.x * k), float32(a.y * k), float32(a.z * k)}
}

func (a vec3) dot(b vec3) float32 { return float32(a.x*b.x) + float32(a.y*b.y) + float32(a.z*b.z) }

type particle struct {
	pos, vel vec3
	bounces  int32
}

//lanes:compile StepParticles
func stepParticles(particles []particle, gravity vec3, dt float32) {
	//lanes:simd
	for i := range particles {
		p := &particles[i]
		p.vel = p.vel.add(gravity.scale(dt))
		p.pos = p.pos.add(p.vel.scale(dt))
		if p.pos.y < 0 {
			p.pos.y, p.vel.y = -p.pos.y, -0.8*p.vel.y
			p.bounces++
		}
	}
}

type sphere struct {
	center vec3
	radius float32
}

//lanes:compile NearestHit
func nearestHit(spheres []sphere, origin, dir vec3) (int, float32) {
	nearest, distance := -1, float32(math.Inf(1))
	//lanes:simd
	for i, s := range spheres {
		oc := s.center.sub(origin)
		b := oc.dot(dir)
		disc := float32(b*b) - oc.dot(oc) + float32(s.radius*s.radius)
		if disc < 0 {
			continue
		}
		if t := b - float32(math.Sqrt(float64(disc))); t > 0 && t < distance {
			nearest, distance = i, t
		}
	}
	return nearest, distance
}

//lanes:compile LennardJones
func lennardJones(energy, x, y []float64, cutoff float64) {
	//lanes:simd
	for i := range energy {
		e := 0.0
		for j := range x {
			dx, dy := x[i]-x[j], y[i]-y[j]
			r2 := float64(dx*dx) + float64(dy*dy)
			if i == j || r2 > cutoff*cutoff {
				continue
			}
			inv6 := 1 / (r2 * r2 * r2)
			e += float64(4 * inv6 * (inv6 - 1))
		}
		energy[i] = e
	}
}

//lanes:compile Diffuse
func diffuse(next, cur []float64, rate float64) {
	n := len(cur)
	//lanes:simd
	for i := range cur {
		left, right := cur[(i+n-1)%n], cur[(i+1)%n]
		next[i] = cur[i] + float64(rate*(left-cur[i]+right-cur[i]))
	}
}

//lanes:compile CubeRoots
func cubeRoots(x []float64) {
	//lanes:simd
	for i, a := range x {
		r := a
		for range 40 {
			step := (r - a/(r*r)) / 3
			r -= step
			if math.Abs(step) < 1e-9 {
				break
			}
		}
		x[i] = r
	}
}

//lanes:compile SparseMatVec
func sparseMatVec(y []float32, rowStart, columns []int32, values, x []float32) {
	//lanes:simd
	for row := range y {
		var sum float32
		for k := rowStart[row]; k < rowStart[row+1]; k++ {
			sum += float32(values[k] * x[columns[k]])
		}
		y[row] = sum
	}
}
