//go:build cgo && amd64

// Package intrinsics has the peers that are C with x86's intrinsics.
package intrinsics

/*
#cgo CFLAGS: -O3
#include "intrinsics.h"
*/
import "C"

import (
	"unsafe"

	"github.com/klauspost/cpuid/v2"

	"github.com/lanes/lanes/bench/peers/libraries/internal/hold"
	"github.com/lanes/lanes/bench/peers/libraries/q4"
	"github.com/lanes/lanes/simd"
)

func data[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

// Aligned returns n numbers that start a cache line.
func Aligned[T byte | float32](n int) []T {
	memory := make([]T, n+63)
	return memory[-uintptr(data(memory))%64/unsafe.Sizeof(memory[0]):][:n]
}

// MultiplyBFloat16 returns the forms of bfloat16.Multiply that may run, by name. N is a multiple of 96.
func MultiplyBFloat16(a, b []simd.BFloat16, n int) map[string]func(c []float32) {
	scratch := data(Aligned[float32](n * (n + 32)))
	forms := map[string]func([]float32){"C, AVX2": func(c []float32) { C.bfloat16_avx2(data(c), data(a), data(b), C.long(n), scratch) }}
	if hold.AVX512() {
		forms["C, AVX-512 FMA"] = func(c []float32) { C.bfloat16_avx512(data(c), data(a), data(b), C.long(n), scratch) }
	}
	if hold.AVX512() && cpuid.CPU.Has(cpuid.AVX512BF16) {
		forms["C, VDPBF16PS"] = func(c []float32) { C.bfloat16_dot(data(c), data(a), data(b), C.long(n)) }
	}
	return forms
}

// MultiplyQ4 returns the forms of q4.Multiply that may run, by name. The rows, and the blocks of x, are a multiple of 4.
func MultiplyQ4(matrix []q4.Weights, x []q4.Inputs) map[string]func(out []float32) {
	rows, blocks, scratch := C.long(len(matrix)/len(x)), C.long(len(x)), data(Aligned[byte](64*len(x)))
	forms := map[string]func([]float32){"C, AVX2": func(out []float32) { C.q4_avx2(data(out), data(matrix), data(x), rows, blocks) }}
	if cpuid.CPU.Has(cpuid.AVXVNNI) {
		forms["C, AVX-VNNI"] = func(out []float32) { C.q4_avxvnni(data(out), data(matrix), data(x), rows, blocks) }
	}
	if hold.AVX512() && cpuid.CPU.Has(cpuid.AVX512VNNI) {
		forms["C, VNNI"] = func(out []float32) { C.q4_vnni(data(out), data(matrix), data(x), rows, blocks, scratch) }
	}
	return forms
}
