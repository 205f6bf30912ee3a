package workloads

// Wave makes one step of the wave equation on a grid of n³, with a stencil of 19 points. Next holds the step before now.
func Wave(next, now, speed []float32, n int, c0, c1, c2, c3 float32) {
	plane := n * n
	for z := 3; z < n-3; z++ {
		for y := 3; y < n-3; y++ {
			//lanes:simd
			for x := 3; x < n-3; x++ {
				i := z*plane + y*n + x
				laplacian := c0*now[i] +
					c1*(now[i-1]+now[i+1]+now[i-n]+now[i+n]+now[i-plane]+now[i+plane]) +
					c2*(now[i-2]+now[i+2]+now[i-2*n]+now[i+2*n]+now[i-2*plane]+now[i+2*plane]) +
					c3*(now[i-3]+now[i+3]+now[i-3*n]+now[i+3*n]+now[i-3*plane]+now[i+3*plane])
				next[i] = 2*now[i] - next[i] + speed[i]*laplacian
			}
		}
	}
}
