package workloads

import "math"

// Sphere is a part of a scene, which also has a floor at y = -0.5.
type Sphere struct {
	Centre Vec3
	Radius float32
}

// nearest returns the distance to what a ray hits first, and the normal there.
func nearest(spheres []Sphere, from, dir Vec3) (distance float32, normal Vec3) {
	distance = far
	if dir.Y < -1e-6 {
		distance, normal = (-0.5-from.Y)/dir.Y, Vec3{0, 1, 0}
	}
	for _, s := range spheres {
		offset := from.sub(s.Centre)
		b := offset.dot(dir)
		if d := b*b - offset.dot(offset) + s.Radius*s.Radius; d > 0 {
			if t := -b - sqrt(d); t > 0 && t < distance {
				distance, normal = t, offset.Add(dir.scale(t)).unit()
			}
		}
	}
	return distance, normal
}

// random is a xorshift generator.
type random uint32

// next returns a number in [0, 1).
func (r *random) next() float32 {
	*r ^= *r << 13
	*r ^= *r >> 17
	*r ^= *r << 5
	return float32(int32(*r>>8)) / (1 << 24)
}

// openSky returns the share of the rays from a point, weighted by their cosine to the normal, that hit nothing.
func openSky(spheres []Sphere, point, normal Vec3, rng random, samples int) float32 {
	axis := Vec3{1, 0, 0}
	if abs(normal.X) > 0.6 {
		axis = Vec3{0, 1, 0}
	}
	u := axis.cross(normal).unit()
	v := normal.cross(u)
	var open float32
	for range samples {
		square := rng.next()
		sin, cos := math.Sincos(float64(2 * math.Pi * rng.next()))
		radius := sqrt(square)
		dir := u.scale(radius * float32(cos)).Add(v.scale(radius * float32(sin))).Add(normal.scale(sqrt(1 - square)))
		if distance, _ := nearest(spheres, point, dir); distance == far {
			open++
		}
	}
	return open / float32(samples)
}

// Occlusion shades an image of n by n with ambient occlusion.
func Occlusion(image []float32, spheres []Sphere, n, samples int) {
	for y := range n {
		//lanes:simd
		for x := range n {
			var light float32
			dir := view(x, y, n)
			if distance, normal := nearest(spheres, Vec3{}, dir); distance < 20 {
				point := dir.scale(distance).Add(normal.scale(1e-3))
				light = openSky(spheres, point, normal, random(y*n+x+1)*0x9e3779b1, samples)
			}
			image[y*n+x] = light
		}
	}
}
