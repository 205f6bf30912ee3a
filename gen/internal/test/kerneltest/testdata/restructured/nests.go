package restructured

const side = 72

type square = [side][side]int32

//lanes:compile MultiplyRows
func multiplyRows(c, a, b [][]float64) {
	for i := range c {
		for j := range c[i] {
			for k := range b {
				c[i][j] += float64(a[i][k] * b[k][j])
			}
		}
	}
}

//lanes:compile MultiplyFlat
func multiplyFlat(c, a, b []float32, n int) {
	for i := range n {
		for k := range n {
			for j := range n {
				c[i*n+j] += float32(a[i*n+k] * b[k*n+j])
			}
		}
	}
}

//lanes:compile MultiplyArrays
func multiplyArrays(c, a, b *square, n int) {
	for i := range n {
		for j := range n {
			var sum int32
			for k := range n {
				sum += a[i][k] * b[k][j]
			}
			c[i][j] = sum
		}
	}
}

//lanes:compile Apply
func apply(y []float32, m [][]float32, x []float32) {
	for i, row := range m {
		for j, v := range x {
			y[i] += float32(row[j] * v)
		}
	}
}

//lanes:compile SumDownColumns
func sumDownColumns(m [][]int32, n int) {
	for j := range n {
		for i := 1; i < n; i++ {
			m[i][j] += m[i-1][j]
		}
	}
}

// The rows overlap if the pitch is less than n.
//
//lanes:compile SumDownFlat
func sumDownFlat(m []int32, n, pitch int) {
	for j := range n {
		m[j] = 1
		for i := 1; i < n; i++ {
			m[i*pitch+j] += m[(i-1)*pitch+j]
		}
	}
}

// Its dependence goes forward in one loop and backward in the other.
//
//lanes:compile SumAntidiagonals
func sumAntidiagonals(m *square) {
	for j := 1; j < side; j++ {
		for i := range side - 1 {
			m[i][j] += m[i+1][j-1]
		}
	}
}

//lanes:compile ClearBelow
func clearBelow(m *square, n int) {
	for j := range n {
		for i := j + 1; i < n; i++ {
			m[i][j] = 0
		}
	}
}

//lanes:compile MarkBand
func markBand(m *square, n int) {
	for j := range n {
		for i := j; i < j+n/2; i++ {
			m[i][j] += int32(i - 2*j)
		}
	}
}

//lanes:compile Transpose
func transpose(to, from *square, n int) {
	for i := range n {
		for j := range n {
			to[i][j] = from[j][i]
		}
	}
}

//lanes:compile Gram
func gram(g, x [][]int64, n int) {
	for i := range n {
		for j := i; j < n; j++ {
			var sum int64
			for _, row := range x {
				sum += row[i] * row[j]
			}
			g[i][j], g[j][i] = sum, sum
		}
	}
}

//lanes:compile FilterColumns
func filterColumns(out, in [][]float32, n int) {
	for j := range n {
		var level float32
		for i := range n {
			level = float32(level*0.75) + in[i][j]
			out[i][j] = level
		}
	}
}
