// Package example has never been generated.
package example

//lanes:compile Double
func double(x []float32) {
	//lanes:simd
	for i := range x {
		x[i] *= 2
	}
}
