// Package helper has a twin that another package inlines while it is yet to be generated.
package helper

// Bias is read at call time.
var Bias int32

// Celsius is a named scalar.
type Celsius float32

//lanes:compile Total
func total(x []int32) (sum int32) {
	//lanes:simd
	for i := range x {
		sum += x[i] + Bias
	}
	return
}
