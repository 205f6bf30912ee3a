package main

import (
	"github.com/parquet-go/bitpack"

	"github.com/lanes/lanes/bench/peers/libraries/unpack"
)

func init() {
	register(row{name: "Unpack 13-bit values, in natural Go", unit: "values", sizes: [2]int{128, 16 << 10}, prepare: unpackValues})
}

func unpackValues(n int) contest {
	packed := randomBytes(1, bitpack.ByteCount(uint(n)*unpack.Width)+bitpack.PaddingInt32)
	ours, theirs := make([]int32, n), make([]int32, n)
	return contest{
		ours:  func() { unpack.Values(ours, packed) },
		peers: map[string]func(){"parquet-go": func() { bitpack.Unpack(theirs, packed, unpack.Width) }},
		check: func() error { return same(ours, theirs) },
	}
}
