// Package q4 multiplies a matrix of 4-bit weights by a vector of 8-bit numbers, in plain loops.
package q4

// Weights holds 32 numbers. Number i is Scale * (nibble - 8), and the low nibbles come first.
type Weights struct {
	Scale   float32
	Nibbles [16]uint8
}

// Inputs holds 32 numbers. Number i is Scale * Values[i].
type Inputs struct {
	Scale  float32
	Values [32]int8
}

// multiply sets out to the product of a row-major matrix and x.
//
//lanes:compile Multiply fast
func multiply(out []float32, matrix []Weights, x []Inputs) {
	for r := range out {
		row := matrix[r*len(x):][:len(x)]
		var sum float32
		for b := range row {
			w, v := &row[b], &x[b]
			var dot int32
			for j, q := range w.Nibbles {
				dot += (int32(q&15)-8)*int32(v.Values[j]) + (int32(q>>4)-8)*int32(v.Values[j+16])
			}
			sum += float32(dot) * w.Scale * v.Scale
		}
		out[r] = sum
	}
}
