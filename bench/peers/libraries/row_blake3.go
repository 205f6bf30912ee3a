package main

import (
	"errors"

	zeebo "github.com/zeebo/blake3"
	luke "lukechampine.com/blake3"

	"github.com/lanes/lanes/bench/peers/libraries/blake3"
)

func init() {
	register(row{name: "BLAKE3", unit: "bytes", sizes: [2]int{256, 64 << 10}, prepare: sumBLAKE3})
}

func sumBLAKE3(n int) contest {
	data := randomBytes(1, n)
	var ours, zeebos, lukes [blake3.Size]byte
	return contest{
		ours: func() { ours = blake3.Sum256(data) },
		peers: map[string]func(){
			"zeebo/blake3":            func() { zeebos = zeebo.Sum256(data) },
			"lukechampine.com/blake3": func() { lukes = luke.Sum256(data) },
		},
		check: func() error { return errors.Join(same(ours[:], zeebos[:]), same(ours[:], lukes[:])) },
	}
}
