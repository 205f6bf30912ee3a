package main

import (
	"errors"

	"github.com/klauspost/reedsolomon"

	"github.com/lanes/lanes/bench/peers/libraries/product"
)

func init() {
	register(row{name: "A table of 256 bytes, in natural Go", unit: "bytes", sizes: [2]int{256, 64 << 10}, prepare: timesConstant})
}

// timesConstant calls the library in two ways, since only its encoder uses GFNI.
func timesConstant(n int) contest {
	const c = 0x8e
	data, ours, direct := randomBytes(1, n), make([]byte, n), make([]byte, n)
	var low reedsolomon.LowLevel
	low.WithOptions(reedsolomonOptions()...)
	encoder, err := reedsolomon.New(1, 1, append(reedsolomonOptions(), reedsolomon.WithCustomMatrix([][]byte{{c}}))...)
	shards := [][]byte{data, make([]byte, n)}
	return contest{
		ours: func() { product.Times(ours, data, c) },
		peers: map[string]func(){
			"klauspost/reedsolomon":           func() { low.GalMulSlice(c, data, direct) },
			"klauspost/reedsolomon's encoder": func() { err = encoder.Encode(shards) },
		},
		check: func() error { return errors.Join(err, same(ours, direct), same(ours, shards[1])) },
	}
}
