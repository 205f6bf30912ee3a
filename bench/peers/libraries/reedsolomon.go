package main

import (
	"github.com/klauspost/reedsolomon"

	"github.com/lanes/lanes/bench/peers/libraries/internal/hold"
)

// reedsolomonOptions keep that library to one thread, and to the instructions that -avx2 leaves. Its defaults ignore that flag.
func reedsolomonOptions() []reedsolomon.Option {
	options := []reedsolomon.Option{reedsolomon.WithMaxGoroutines(1)}
	if !hold.AVX512() {
		options = append(options, reedsolomon.WithAVX512(false), reedsolomon.WithGFNI(false))
	}
	return options
}
