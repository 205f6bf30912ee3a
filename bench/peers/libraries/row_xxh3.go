package main

import (
	zeebo "github.com/zeebo/xxh3"

	"github.com/lanes/lanes/bench/peers/libraries/xxh3"
)

func init() {
	register(row{name: "xxh3", unit: "bytes", sizes: [2]int{256, 64 << 10}, prepare: sumXXH3})
}

func sumXXH3(n int) contest {
	data := randomBytes(1, n)
	var ours, theirs uint64
	return contest{
		ours:  func() { ours = xxh3.Sum64(data) },
		peers: map[string]func(){"zeebo/xxh3": func() { theirs = zeebo.Hash(data) }},
		check: func() error { return same([]uint64{ours}, []uint64{theirs}) },
	}
}
