package erasure

import "slices"

// polynomial, with x^8, is the modulus of the field. A sum in the field is an exclusive or.
const polynomial = 0x1d

// powers holds the powers of x, which are all the elements but 0, and logs their exponents.
var powers, logs = func() (powers [255]byte, logs [256]int) {
	power := byte(1)
	for i := range powers {
		powers[i], logs[power] = power, i
		power = power<<1 ^ power>>7*polynomial
	}
	return powers, logs
}()

func product(a, b byte) byte {
	if a == 0 || b == 0 {
		return 0
	}
	return powers[(logs[a]+logs[b])%len(powers)]
}

func reciprocal(a byte) byte { return powers[(len(powers)-logs[a])%len(powers)] }

// A matrix is rows of elements of the field.
type matrix [][]byte

func newMatrix(rows, columns int) matrix {
	return slices.Collect(slices.Chunk(make([]byte, rows*columns), columns))
}

// vandermonde returns the matrix whose row r holds the powers of r.
func vandermonde(rows, columns int) matrix {
	m := newMatrix(rows, columns)
	for r, row := range m {
		power := byte(1)
		for c := range row {
			row[c], power = power, product(power, byte(r))
		}
	}
	return m
}

func addMultiple(sum []byte, factor byte, row []byte) {
	for i, x := range row {
		sum[i] ^= product(factor, x)
	}
}

func (m matrix) times(n matrix) matrix {
	result := newMatrix(len(m), len(n[0]))
	for r, row := range m {
		for c, factor := range row {
			addMultiple(result[r], factor, n[c])
		}
	}
	return result
}

// inverse is Gauss-Jordan elimination. The matrix is square, and its rows are independent.
func (m matrix) inverse() matrix {
	n := len(m)
	both := newMatrix(n, 2*n) // m beside the identity, until the identity is beside the inverse
	for r, row := range both {
		copy(row, m[r])
		row[n+r] = 1
	}
	for c := range both {
		pivot := c + slices.IndexFunc(both[c:], func(row []byte) bool { return row[c] != 0 })
		both[c], both[pivot] = both[pivot], both[c]
		scale := reciprocal(both[c][c])
		for i, x := range both[c] {
			both[c][i] = product(x, scale)
		}
		for r, row := range both {
			if r != c {
				addMultiple(row, row[c], both[c])
			}
		}
	}
	for r, row := range both {
		both[r] = row[n:]
	}
	return both
}
