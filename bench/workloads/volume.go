package workloads

// cloud is a grid of side³ densities that fills the unit cube.
type cloud struct {
	density []float32
	side    int32
}

// at interpolates between the eight samples around p.
func (c cloud) at(p Vec3) float32 {
	last := float32(c.side - 1)
	p = Vec3{min(max(p.X, 0), 0.9999), min(max(p.Y, 0), 0.9999), min(max(p.Z, 0), 0.9999)}.scale(last)
	x, y, z := int32(p.X), int32(p.Y), int32(p.Z)
	u, v, w := p.X-float32(x), p.Y-float32(y), p.Z-float32(z)
	d, row, plane := c.density, c.side, c.side*c.side
	i := z*plane + y*row + x
	front := lerp(v, lerp(u, d[i], d[i+1]), lerp(u, d[i+row], d[i+row+1]))
	i += plane
	return lerp(w, front, lerp(v, lerp(u, d[i], d[i+1]), lerp(u, d[i+row], d[i+row+1])))
}

const (
	extinction          = 12 // for each unit of density and length
	viewStep, lightStep = 1.0 / 48, 1.0 / 16
)

// lit returns the share of the lamp's light that reaches p.
func (c cloud) lit(p Vec3) float32 {
	dir := Vec3{2, 3, 1.5}.sub(p).unit()
	_, leave := Box{Hi: Vec3{1, 1, 1}}.clip(p, dir.inverse())
	var depth float32
	for t := float32(lightStep / 2); t < leave; t += lightStep {
		depth += c.at(p.Add(dir.scale(t)))
	}
	return exp(-extinction * lightStep * depth)
}

// Volume renders a cloud into an image of n by n, with light that is scattered once.
func Volume(image, density []float32, side, n int) {
	c, eye := cloud{density, int32(side)}, Vec3{0.5, 0.5, 2.2}
	for y := range n {
		//lanes:simd
		for x := range n {
			dir := view(x, y, n)
			enter, leave := Box{Hi: Vec3{1, 1, 1}}.clip(eye, dir.inverse())
			var light, visible float32 = 0, 1
			for t := enter + viewStep/2; t < leave && visible > 0.01; t += viewStep {
				p := eye.Add(dir.scale(t))
				if d := c.at(p); d > 0 {
					through := exp(-extinction * viewStep * d)
					light += visible * (1 - through) * c.lit(p)
					visible *= through
				}
			}
			image[y*n+x] = light
		}
	}
}
