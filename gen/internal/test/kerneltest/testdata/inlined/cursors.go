package inlined

import (
	"bytes"
	"encoding/binary"
)

type reader struct {
	buf  []byte
	read int
}

func (r *reader) next() uint32 {
	v := binary.LittleEndian.Uint32(r.buf)
	r.buf = r.buf[4:]
	return v
}

func (r *reader) take(n int) []byte {
	head := r.buf[:n]
	r.buf, r.read = r.buf[n:], r.read+n
	return head
}

func (r reader) isEmpty() bool { return len(r.buf) == 0 }

//lanes:compile Drain
func drain(r *reader) (sum uint32) {
	//lanes:simd
	for len(r.buf) >= 4 {
		sum += r.next()
	}
	return sum
}

//lanes:compile Decode
func decode(dst []uint32, r *reader) {
	for i := range dst {
		dst[i] = r.next() >> 3
	}
}

//lanes:compile SkipSpaces
func skipSpaces(r *reader) {
	for !r.isEmpty() && r.buf[0] == ' ' {
		r.take(1)
	}
}

//lanes:compile TrimZeros
func trimZeros(r *reader) {
	for len(r.buf) > 0 && r.buf[len(r.buf)-1] == 0 {
		r.buf = r.buf[:len(r.buf)-1]
	}
}

//lanes:compile Translate
func translate(dst []int32, r *reader, table []int32) {
	for i := range dst {
		dst[i] = table[r.take(1)[0]]
	}
}

type pipe struct{ in, out []int16 }

//lanes:compile Pump
func pump(p *pipe) {
	for len(p.in) > 0 && len(p.out) > 0 {
		p.out[0] = p.in[0] / 3
		p.in, p.out = p.in[1:], p.out[1:]
	}
}

//lanes:compile Push
func push(p *pipe, x []int16) {
	p.out = p.out[:0]
	for _, v := range x {
		n := len(p.out)
		p.out = p.out[:n+1]
		p.out[n] = -v
	}
}

type lexer struct{ rest string }

//lanes:compile Digits
func digits(l *lexer) (n int) {
	for l.rest != "" && l.rest[0]-'0' < 10 {
		l.rest = l.rest[1:]
		n++
	}
	return n
}

//lanes:compile Fields
func fields(ends []int, r *reader) {
	for i := range ends {
		ends[i] = len(r.take(bytes.IndexByte(r.buf, ',') + 1))
	}
}

//lanes:compile Interleave
func interleave(dst []uint32, a, b *reader, rows [][]byte) {
	for i := range dst {
		dst[i] = a.next() - b.next() + uint32(rows[0][0])
	}
}

//lanes:compile Rewind
func rewind(r *reader, rounds int) (sum uint32) {
	start := r.buf
	r.take(1)
	for range rounds {
		for len(r.buf) >= 4 {
			sum = sum<<1 ^ r.next()
		}
		r.buf = start[:len(start):len(start)]
	}
	return sum
}

//lanes:compile DropWhile T=int8,float32
func dropWhile[T int8 | float32](s *[]T, least T) {
	for len(*s) > 0 && (*s)[0] >= least {
		*s = (*s)[1:]
	}
}

var pending []int32

//lanes:compile Dequeue
func dequeue(dst []int32) {
	for i := range dst {
		dst[i], pending = -pending[0], pending[1:]
	}
}

type queues struct{ of [2][]byte }

//lanes:compile Round
func round(q *queues, turns []bool) (sum int) {
	for _, turn := range turns {
		q.of[0] = q.of[0][1:]
		k := 0
		if turn {
			k = 1
		}
		sum += int(q.of[k][0]) * len(q.of[k])
	}
	for _, queue := range q.of { // which sees them as they were
		q.of[1] = q.of[1][1:]
		sum += int(queue[len(queue)-1])
	}
	return sum
}

// manyQueues has too many words for the compiler to list.
type manyQueues struct{ of [1100][]byte }

//lanes:compile Backlog
func backlog(q *manyQueues) (sum int) {
	for _, queue := range q.of { // which sees them as they were
		q.of[9] = q.of[9][:0]
		sum += len(queue)
	}
	return sum
}

//lanes:compile Peek
func peek(a, b *reader, n int) byte {
	start := b.buf
	a.take(n)
	c := a.buf[0]
	b.buf = start
	return c
}
