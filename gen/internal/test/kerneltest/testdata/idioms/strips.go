package idioms

// Code: -gather
//
//lanes:compile Cipher
func cipher(b, key []byte) {
	//lanes:simd
	for i := range b {
		b[i] ^= key[i%len(key)]
	}
}

// Code: -gather
//
//lanes:compile Ring
func ring(out, x []float32) {
	n := len(x)
	//lanes:simd
	for i := range out {
		out[i] = x[(i+1)%n] - x[(i+n-1)%n]
	}
}

// Code: -gather
//
//lanes:compile Outer
func outer(out, rows, columns []int32, first, width int) int {
	//lanes:simd
	for i := first; i < len(out); i++ {
		if out[i] == 77 {
			return i
		}
		out[i] = rows[i/width] * columns[i%width]
	}
	return -1
}

// Code: -scatter
//
//lanes:compile Enqueue
func enqueue(queue, x []int32, head int) int {
	//lanes:simd
	for _, v := range x {
		queue[head] = v
		head++
		if head == len(queue) {
			head = 0
		}
	}
	return head
}
