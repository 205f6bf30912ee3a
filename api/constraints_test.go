// Package api_test holds the part of the record that apidiff does not see: the types that each constraint admits.
// A type less breaks callers, and a type more breaks generic code that relies on the constraint.
//
// Each function compiles only if its constraint implies the next one's, so a ring of them admits the same types.
package api_test

import (
	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/asm/abi"
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/simd"
	"github.com/lanes/lanes/simd/vmath"
)

type (
	wide interface {
		~int32 | ~int64 | ~int | ~uint32 | ~uint64 | ~uint
	}
	integer interface {
		~int8 | ~int16 | ~uint8 | ~uint16 | wide
	}
	float   interface{ ~float32 | ~float64 }
	number  interface{ integer | float }
	element interface {
		number | simd.Float16 | simd.BFloat16 | simd.TFloat32
	}
	lanes interface {
		[1]int | [2]int | [3]int | [4]int | [5]int | [6]int | [7]int | [8]int | [9]int | [10]int | [11]int | [12]int | [13]int |
			[14]int | [15]int | [16]int | [17]int | [18]int | [19]int | [20]int | [21]int | [22]int | [23]int | [24]int | [25]int |
			[26]int | [27]int | [28]int | [29]int | [30]int | [31]int | [32]int |
			[48]int | [64]int | [96]int | [128]int | [144]int | [192]int | [256]int
	}
)

func integers[T integer]()          { simdIntegers[T]() }
func simdIntegers[T simd.Integer]() { asmIntegers[T]() }
func asmIntegers[T asm.Integer]()   { integers[T]() }

func floats[T float]()            { simdFloats[T]() }
func simdFloats[T simd.Float]()   { vmathFloats[T]() }
func vmathFloats[T vmath.Float]() { asmFloats[T]() }
func asmFloats[T asm.Float]()     { floats[T]() }

func numbers[T number]()            { asmNumbers[T]() }
func asmNumbers[T asm.Number]()     { esimdNumbers[T]() }
func esimdNumbers[T esimd.Number]() { numbers[T]() }

func atomics[T wide | float]()      { simdAtomics[T]() }
func simdAtomics[T simd.Atomic]()   { esimdAtomics[T]() }
func esimdAtomics[T esimd.Atomic]() { atomics[T]() }

func wides[T wide]()                   { simdWides[T]() }
func simdWides[T simd.AtomicInteger]() { wides[T]() }

func elements[T element]()       { simdElements[T]() }
func simdElements[T simd.Elem]() { elements[T]() }

func counts[N lanes]()               { simdCounts[N]() }
func simdCounts[N simd.Lanes[int]]() { counts[N]() }

func kinds[T number | ~uintptr]() { abi.KindOf[T]() }

func halves[T ~uint16 | simd.Float16]()  { asm.FromFloat16[T](nil, nil) }
func brains[T ~uint16 | simd.BFloat16]() { asm.FromBFloat16[T](nil, nil) }

var _ = []func(){
	integers[int], floats[float32], numbers[int], atomics[int], wides[int], elements[int], counts[[1]int],
	kinds[int], halves[uint16], brains[uint16],
}
