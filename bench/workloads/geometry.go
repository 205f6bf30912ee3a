package workloads

import "math"

// Vec3 is a point or a direction.
type Vec3 struct{ X, Y, Z float32 }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

func (a Vec3) sub(b Vec3) Vec3      { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }
func (a Vec3) mul(b Vec3) Vec3      { return Vec3{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }
func (a Vec3) scale(s float32) Vec3 { return Vec3{a.X * s, a.Y * s, a.Z * s} }
func (a Vec3) dot(b Vec3) float32   { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }
func (a Vec3) unit() Vec3           { return a.scale(1 / sqrt(a.dot(a))) }
func (a Vec3) inverse() Vec3        { return Vec3{1 / a.X, 1 / a.Y, 1 / a.Z} }

func (a Vec3) cross(b Vec3) Vec3 {
	return Vec3{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

func sqrt(x float32) float32  { return float32(math.Sqrt(float64(x))) }
func exp(x float32) float32   { return float32(math.Exp(float64(x))) }
func floor(x float32) float32 { return float32(math.Floor(float64(x))) }
func abs(x float32) float32   { return float32(math.Abs(float64(x))) }

func lerp(t, a, b float32) float32 { return a + t*(b-a) }

// far is the distance of a ray that hits nothing.
const far = 1e30

// view returns the direction from the eye, which looks down the z axis, through a pixel of an image of n by n.
func view(x, y, n int) Vec3 {
	pitch := 1 / float32(n)
	return Vec3{(float32(x)+0.5)*pitch - 0.5, 0.5 - (float32(y)+0.5)*pitch, -1}.unit()
}

// Box is a box along the axes.
type Box struct{ Lo, Hi Vec3 }

// clip returns the distances at which a ray enters and leaves b. It misses if enter > leave.
func (b Box) clip(from, inverse Vec3) (enter, leave float32) {
	p, q := b.Lo.sub(from).mul(inverse), b.Hi.sub(from).mul(inverse)
	return max(min(p.X, q.X), min(p.Y, q.Y), min(p.Z, q.Z), 0), min(max(p.X, q.X), max(p.Y, q.Y), max(p.Z, q.Z))
}
