package samples

import "unsafe"

// Data lists the samples of types, operators and memory.
var Data = []any{
	integers, shifts, conversions, complexes, structValues, arrayValues, largeArrays, slicing, fullSlices, toArrays,
	texts, comparisons, tuples, copies, localTables, globals, chosenPointers, sliceOfSlices, headersInMemory, guardedHeaders,
	embedding, mixedStructs, largeArguments, lookupsInLoops, runes, byValue, nilTests,
}

// Globals holds the addresses of the package variables that the samples read.
var Globals = map[string]any{"weights": &weights, "bias": &bias, "primes": &primes, "Scale": &scaleDefault}

var (
	weights = [4]float32{0.5, 0.25, 2, 8}
	bias    = struct{ a, b int16 }{3, 4}
	primes  = []int{2, 3, 5, 7, 11}
)

func integers(a, b int8, c, d uint32, e, f int) (int8, int8, uint32, int, int) {
	return a/b + a%b, -a ^ ^b&^3, c/d - c%d*c, min(e, f, 4) - max(e, f), +e/-7 + f%4
}

func shifts(a int8, b uint16, c int64, n int, m uint8, k uint64) (int8, uint16, int64, int32) {
	a <<= m
	return a>>n + a<<k, b>>k | b<<2.0, c>>m ^ c<<n ^ c>>70, 1 << m
}

func conversions(a int8, b uint16, c uint64, x float64) (float32, float64, float32, uint64, int16, uint32, uint8) {
	if !(x > -100 && x < 100) {
		x = 3.5
	}
	return float32(a) + float32(b), float64(c), float32(c), uint64(a) + uint64(uint32(a)) + uint64(x*x), int16(x), uint32(x * x), uint8(x + 100)
}

func complexes(a, b complex64, x float64) (complex64, complex128, bool) {
	c := complex(x, 2) + complex128(a)
	c++
	return -a - b*1i, complex(imag(c), real(c)), a == b
}

type vec struct{ x, y, z float32 }

func (v vec) plus(w vec) vec { v.x += w.x; v.y += w.y; v.z += w.z; return v }

func structValues(out []vec, a vec) vec {
	sum := vec{y: 1}
	for i, v := range out {
		v.z = 3
		sum = sum.plus(v).plus(a)
		out[i].x, out[i].y = sum.y, sum.plus(v).x
	}
	out[0] = a
	return sum
}

func arrayValues(a [4]int, i, j int) ([4]int, [2][3]int8) {
	b := a
	b[i&3]++
	a = [4]int{a[3], a[2], 3: b[j]}
	var grid [2][3]int8
	grid[i&1][j%3] = 4
	grid[0], grid[1] = grid[1], grid[0]
	return a, grid
}

func reversed(a [70]int16) (r [70]int16) {
	for i := range a {
		r[69-i] = a[i]
		a[i] = 0
	}
	return r
}

func largeArrays(p *[70]int16, i int) ([70]int16, bool) {
	a, b := *p, reversed(*p)
	a, b = b, a
	a[i]++
	*p, b = [70]int16{}, *p
	p[2] = reversed(b)[i]
	return a, a == reversed(b)
}

func slicing(x []int32, i, j int) (int, int, int32) {
	y := x[i:][:j+1]
	y[j]++
	z := x[:cap(x)]
	z[len(z)-1] = 9
	var buf [9]int32
	w := buf[i : i+2]
	w[1] = 5
	return len(y), cap(y), buf[j]
}

func fullSlices(x []byte, i, j, k int) (int, int) {
	y := x[i : j+2 : k+4]
	return len(y), cap(y)
}

func toArrays(x []int32, i int) [3]int32 {
	p := (*[4]int32)(x[i:])
	p[i&3]++
	a := [3]int32(x)
	x[0]++
	return a
}

const digits = "0123456789abcdef"

func texts(s, t string, i int) (byte, int, bool, bool, bool) {
	u := digits[2:]
	if i > 3 {
		u = s[1:]
	}
	return digits[i] + u[0], len(u), s == t, s < t, s[:1] >= "ab"
}

type padded struct {
	a int8
	_ int32
	f float32
	s string
	r [2]bool
}

func comparisons(a, b [2]uint8, p, q padded, x []int, i, j int) (bool, bool, bool, bool) {
	q.a, q.r = p.a, p.r
	if i > 2 {
		q.f = p.f
	}
	return a == b, p != q, &x[i] == &x[j], &i == &j
}

func divMod(a, b int) (int, int) { return a / b, a % b }

func tuples(x []int, i int) (int, int) {
	i &= 7
	i, x[i] = 1, 20
	x[0], x[0] = 1, 2
	q, r := divMod(divMod(x[3]+50, 7))
	var a, _ = divMod(q, 2)
	q, s := r, q
	return a + q, s + i
}

func copies(x []int16, v []vec, b []byte, s string, i, j int) int {
	n := copy(x[i:], x[j:]) + copy(v[j&7:], v[:9]) + copy(b, s)
	clear(x[:2])
	clear(v[len(v)-1:])
	var tmp [5]byte
	copy(tmp[1:], b)
	return n + int(tmp[i%5])
}

func localTables(i uint8) int {
	small := [...]int{3, 1, 4, 1, 5, 9, 2, 6}
	large := [256]uint16{1: 7, 5: 9, 255: 2}
	changed := [100]int8{4: 1}
	changed[i%100]++
	return small[i] + int(large[i]) + int(changed[4]) + int(unsafe.Sizeof(small))
}

func globals(i int) (sum float32) {
	for _, w := range weights {
		sum += w + float32(bias.b)
	}
	return sum + weights[i&3] + float32(primes[i])
}

func chosenPointers(x, y []int, c bool, n uint8) int {
	a, b := 1, 2
	p, q := &a, &b
	for range n {
		*p += *q
		p, q = q, p
		x, y = y, x
		x[0]++
	}
	if c {
		p = &x[1]
	}
	*p = 0
	return a - b
}

func sliceOfSlices(a, b []int, i int) (h int) {
	rows := [3][]int{a, b[1:], a[2:]}
	for _, row := range rows {
		h = h*3 + row[i]
	}
	return h
}

func headersInMemory(rows [][]int32, n int) {
	for i := range n {
		for j := range rows[i] {
			rows[i][j] += rows[0][j/2]
		}
	}
}

// guardedHeaders reads headers that exist only if the loop gets that far.
func guardedHeaders(rows [][]int32, m *matrix, k int, n uint8) (h int) {
	for i := range n {
		if i > 5 {
			window := rows[k+3 : k+4]
			p := &rows[k+2]
			h += len(window[0]) + len(*p) + len(rows[k]) + m.rows
		}
	}
	return h
}

type inner struct{ n int }

func (i *inner) inc()    { i.n++ }
func (i inner) get() int { return i.n }

type middle struct {
	pad byte
	inner
}

type outer struct {
	*middle
	m int
}

func embedding(o outer, m middle) int {
	o.inc()
	m.inc()
	o.n += m.get()
	return o.get() + (*inner).get(&m.inner) + middle.get(m)
}

func byValue(m matrix, table [90]uint8, i int) float32 {
	m.data = m.data[1:]
	m.data[i] = float32(table[i])
	return m.data[0]
}

func nilTests(p *int, x []int, c bool) (bool, bool, bool) {
	var q *int
	if c {
		q = p
	}
	return q == nil, nil != x, p == q
}

type filter struct {
	taps [5]int32
	data []int32
}

func (f filter) tap(i, k int) int32 { return f.taps[k] * f.data[i] }

func mixedStructs(x []int32, k int, n uint8) (h int32) {
	f := filter{data: x}
	for i := range int(n) {
		f.taps[i%5] += x[i]
		f.data = f.data[1:]
		h += f.tap(i, k/2)
	}
	return h
}

func peek(table [80]int8, i int) int8 { return table[i] }

func poke(table [80]int8, p *[80]int8, i int) int8 {
	p[i]++
	return table[i]
}

func largeArguments(p *[80]int8, i int) int8 { return peek(*p, i) + 3*poke(*p, p, i) }

func lookupsInLoops(x []uint8, a, b uint8) {
	for i, v := range x {
		choices := [...]uint8{a, b, a + b, a ^ b}
		varying := [...]uint8{a, v}
		x[i] = choices[v&3] + varying[v&1]
	}
}

func runes(s string, i int) (h int) {
	const edges = "\xc2\x80\xc1\xbf\xe0\xa0\x80\xe0\x9f\xbf\xed\x9f\xbf\xed\xa0\x80\xf0\x90\x80\x80\xf0\x8f\xbf\xbf\xf4\x8f\xbf\xbf\xf4\x90\x80\x80\xf8\x88\x80\x80\xe2\x82\xac\xe2\x28\xac"
	for at, r := range s {
		if r == 'l' {
			continue
		}
		h = h*31 + at*int(r)
	}
	for at, r := range edges[:len(edges)-i] {
		h = h*31 + at + int(r)
	}
	return h
}
