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
	forms = append(forms, fmt.Sprintf("BitCast[%[1]s](func(v %[1]s) %[1]s { return simd.ShiftAllLeft(v.And(simd.Splat[%[1]s](%[2]d)), %[3]d).%[4]s(simd.%[5]s(v, %[6]d)) }(%[7]s))",
		bytes, g.IntN(256), g.IntN(8), pick(g, "Xor", "Or", "Add"), pick(g, "ShiftAllRight", "RotateAllLeft"), g.IntN(8), asBytes)) // one map for GFNI
	if size%16 == 0 {
		forms = append(forms, fmt.Sprintf("CarrylessMultiply%s(%s, %[2]s)", pick(g, "Even", "Odd", "EvenOdd", "OddEven"), asWords))
	}
	return g.fill(t, depth, "simd.BitCast[$T](simd."+pick(g, forms...)+")")
}
