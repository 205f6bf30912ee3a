package samples

// Counted lists samples whose loops must all become For.
var Counted = []any{
	saxpy, indexOf, mandelbrot, down, inclusive, strided, blocks, remaining, notEqual, narrowCounters, unsignedCounters,
	whileStyle, twoCounters, rangeForms, rangeCopies, scaleMatrix, sparseRows, markedAnyBounds, markedDown, rangeNilArray,
}

// Uncounted lists samples of the other loops.
var Uncounted = []any{halving, reslicing, wraps, boundChanges, counterAssigned, boundInMemory, boundWithEffects, boundAliased}

func saxpy(a float32, x, y []float32) {
	//lanes:simd
	for i, v := range x {
		y[i] += float32(a * v)
	}
}

func indexOf(x []byte, c byte) int {
	//lanes:simd
	for i, v := range x {
		if v == c {
			return i
		}
	}
	return -1
}

func mandelbrot(cr, ci float32, limit int8) int8 {
	var zr, zi float32
	k := int8(0)
	for ; k < limit && float32(zr*zr)+float32(zi*zi) <= 4000; k++ {
		zr, zi = float32(zr*zr)-float32(zi*zi)+cr, float32(2*zr*zi)+ci
	}
	return k
}

func down(x []int, n int) (h, i int) {
	for i = len(x) - 1; i >= 0; i-- {
		h = h*3 + x[i]
	}
	for j := n; j > 2; j -= 3 {
		h = h*5 + j
	}
	return h, i
}

func inclusive(n int) (h, i int) {
	for i = 1; i <= n; i++ {
		if h = h*3 + i; i > 30 {
			break
		}
	}
	return h, i
}

func strided(x []int32, n int) (i int) {
	//lanes:simd
	for i = 1; i < len(x); i += 3 {
		x[i]++
	}
	for j := 0; n > j; j = j + 2 {
		x[j]--
	}
	return i
}

func blocks(x []int32) (sum int32, i int) {
	width := 4
	for ; i+width <= len(x); i += width {
		sum += x[i] * x[i+3]
	}
	for ; i < len(x); i++ {
		sum -= x[i]
	}
	return sum, i
}

func remaining(x []int32) (sum int32, i int) {
	for ; len(x)-i >= 5; i += 5 {
		sum += x[i+4]
	}
	return sum, i
}

func notEqual(a, b uint8, c int) (h int) {
	for i := a; i != b; i++ {
		h = h*3 + int(i)
	}
	for i := c; i != 0; i-- {
		h += i
	}
	return h
}

func narrowCounters(x []int16, a, b int8) (h int, i int8) {
	for i = a; i < b; i++ {
		h = h*3 + int(i)
	}
	for j := uint8(200); j > 7; j -= 8 {
		h += int(j)
	}
	for j := int32(0); j+1 < int32(len(x)); j++ {
		x[j] = x[j+1]
	}
	return h, i
}

func unsignedCounters(a, b uint64) (h uint64) {
	for i := a; i < b; i++ {
		if h = h*3 + i; i-a > 9 {
			break
		}
	}
	for i := uint64(2); i <= b; i += 2 {
		if h++; i > 20 {
			break
		}
	}
	for i := range a {
		if h += i; i > 5 {
			break
		}
	}
	return h
}

func whileStyle(x []int) (i int) {
	for i < len(x) && x[i] != 5 {
		x[i] = i
		i++
	}
	return i
}

func twoCounters(x []int) {
	for i, j := 0, len(x)-1; i < len(x)/2; i, j = i+1, j-1 {
		x[i], x[j] = x[j], x[i]
	}
}

func rangeForms(x []int, s string, n int16) (h, i, v int) {
	for i, v = range x {
		i += v
		h += i
	}
	for k := range n {
		k *= 2
		h += int(k)
	}
	for _, c := range []byte(s) {
		h = h*31 + int(c)
	}
	for i, x[0] = range []int{4, 5, n2(6)} {
		x = x[1:]
	}
	return h, i, v
}

func n2(n int) int { return n * n }

func rangeCopies(p *[6]int, big *[80]int32) (h int) {
	for i, v := range *p {
		p[(i+1)%6] += v
	}
	for i, v := range p {
		p[(i+1)%6] += v
	}
	for i, v := range *big {
		big[79-i] = v
	}
	for _, v := range *big {
		h = h*3 + int(v)
	}
	return h
}

func rangeNilArray(p *[4]int) (h int) {
	for i := range p {
		h += i
	}
	for i := range *p {
		h += i + len(p)
	}
	return h
}

type matrix struct {
	rows, cols int
	data       []float32
	names      map[string]int
}

func (m *matrix) at(i, j int) *float32 { return &m.data[i*m.cols+j] }

func scaleMatrix(m *matrix, by float32, n int) {
	for i := 0; i < n; i++ {
		//lanes:simd
		for j := 0; j < m.cols; j++ {
			*m.at(i, j) *= by
		}
	}
}

func sparseRows(y []float32, start []int32, v []float32) {
	for r := range len(start) - 1 {
		//lanes:simd
		for k := start[r]; k < start[r+1]; k++ {
			y[r] += v[k]
		}
	}
}

func markedAnyBounds(a, b int) (h, i int) {
	b = min(b, 1<<62)
	//lanes:simd
	for i = a; i <= b; i += 3 {
		if h += i; i-a > 20 {
			break
		}
	}
	return h, i
}

func markedDown(a, b int32) (h int32) {
	//lanes:simd
	for i := a; i > b; i-- {
		if h += i; a-i > 20 {
			return -h
		}
	}
	return h
}

func halving(n int) (h int) {
	for s := n; s > 0; s /= 2 {
		h += s
	}
	return h
}

func reslicing(x []uint16) (h uint16) {
	for len(x) >= 3 {
		h += x[0] ^ x[2]
		x = x[3:]
	}
	return h
}

func wraps(n uint8) (h int) {
	for i := uint8(0); i < 250; i += 100 {
		h++
	}
	for i := n; i <= 255; i++ {
		if h++; h > 400 {
			break
		}
	}
	return h
}

func boundChanges(x []int) (h int) {
	n := len(x)
	for i := 0; i < n; i++ {
		if x[i] == 2 {
			n--
		}
		h++
	}
	return h
}

func counterAssigned(x []int) (h, i int) {
	for ; i < len(x); i++ {
		if x[i] == 1 {
			i++
		}
		h++
	}
	for i = 0; i < len(x); i++ {
		if x[i] == 2 {
			i = -5
			break
		}
	}
	return h, i
}

func boundInMemory(x []int, m *matrix) (h int) {
	for i := 0; i < x[0]; i++ {
		x[i/2]--
		h++
	}
	for i := 0; i < m.rows && i < 9; i++ {
		m.rows--
	}
	return h
}

func limit(calls *int) int { *calls++; return 5 }

func boundWithEffects() (calls int) {
	for i := 0; i < limit(&calls); i++ {
	}
	return calls
}

func boundAliased(m *matrix, which bool) (h int) {
	p := &m.rows
	if which {
		p = &m.cols
	}
	for i := 0; i < m.rows && i < 9; i++ {
		*p--
		h += m.cols
	}
	return h
}
