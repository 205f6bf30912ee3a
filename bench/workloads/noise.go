package workloads

// slope is the dot product of an offset with one of twelve gradients, which point to the edges of a cube.
func slope(hash int32, x, y, z float32) float32 {
	hash &= 15
	u, v := y, z
	if hash < 8 {
		u = x
	}
	if hash < 4 {
		v = y
	} else if hash == 12 || hash == 14 {
		v = x
	}
	if hash&1 != 0 {
		u = -u
	}
	if hash&2 != 0 {
		v = -v
	}
	return u + v
}

func fade(t float32) float32 { return t * t * t * (t*(t*6-15) + 10) }

// gradientNoise is Perlin's noise. The table holds a permutation of 0 to 255, twice.
func gradientNoise(table []int32, p Vec3) float32 {
	cell := Vec3{floor(p.X), floor(p.Y), floor(p.Z)}
	i, j, k := int32(cell.X)&255, int32(cell.Y)&255, int32(cell.Z)&255
	x, y, z := p.X-cell.X, p.Y-cell.Y, p.Z-cell.Z
	h0, h1 := table[i]+j, table[i+1]+j
	h00, h01, h10, h11 := table[h0]+k, table[h0+1]+k, table[h1]+k, table[h1+1]+k
	u, v, w := fade(x), fade(y), fade(z)
	front := lerp(v,
		lerp(u, slope(table[h00], x, y, z), slope(table[h10], x-1, y, z)),
		lerp(u, slope(table[h01], x, y-1, z), slope(table[h11], x-1, y-1, z)))
	back := lerp(v,
		lerp(u, slope(table[h00+1], x, y, z-1), slope(table[h10+1], x-1, y, z-1)),
		lerp(u, slope(table[h01+1], x, y-1, z-1), slope(table[h11+1], x-1, y-1, z-1)))
	return lerp(w, front, back)
}

// Turbulence fills an image of n by n with a sum of octaves of noise.
func Turbulence(image []float32, table []int32, n, octaves int, pitch float32) {
	for y := range n {
		//lanes:simd
		for x := range n {
			p := Vec3{float32(x) * pitch, float32(y) * pitch, 0.6}
			var sum, weight float32 = 0, 1
			for range octaves {
				sum += abs(weight * gradientNoise(table, p))
				p, weight = p.scale(1.99), weight/2
			}
			image[y*n+x] = sum
		}
	}
}
