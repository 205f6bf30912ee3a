package fuzz

import (
	"fmt"
	"slices"
)

// galois returns an operation on polynomials over GF(2), on the bytes of an integer vector.
func (g *generator) galois(t typ, depth int) *node {
	size := t.lanes * t.bits / 8
	if size%8 != 0 || size > 32 && !slices.Contains(laneCounts, size) {
		return g.fill(t, depth, fmt.Sprintf("simd.Convert[$T](simd.GaloisFieldMul(simd.Convert[%s]($x), simd.Convert[%[1]s]($x)))", byteType.times(t.lanes)))
	}
	bytes, words := byteType.times(size), fmt.Sprintf("simd.Vec[uint64, [%d]uint64]", size/8)
	asBytes, asWords := fmt.Sprintf("simd.BitCast[%s]($x)", bytes), fmt.Sprintf("simd.BitCast[%s]($x)", words)
	matrices := pick(g, asWords, fmt.Sprintf("simd.Splat[%s](uint64($n)*0x9e3779b97f4a7c15)", words))
	forms := []string{
		fmt.Sprintf("GaloisFieldMul(%s, %s)", asBytes, pick(g, asBytes, fmt.Sprintf("simd.Splat[%s](uint8($n))", bytes))),
		fmt.Sprintf("GaloisFieldAffineTransform%s(%s, %s, %s)", pick(g, "", "", "Inverse"), asBytes, matrices, pick(g, "0", "0x63", "uint8($n)")),
	}
	if size%16 == 0 {
		forms = append(forms, fmt.Sprintf("CarrylessMultiply%s(%s, %[2]s)", pick(g, "Even", "Odd", "EvenOdd", "OddEven"), asWords))
	}
	return g.fill(t, depth, "simd.BitCast[$T](simd."+pick(g, forms...)+")")
}
