package main

import (
	std "hash/crc32"

	"github.com/lanes/lanes/examples/crc32"
)

func init() {
	register(row{name: "CRC-32", unit: "bytes", sizes: [2]int{256, 64 << 10}, prepare: checksum})
}

func checksum(n int) contest {
	data, table := randomBytes(1, n), crc32.MakeTable(crc32.IEEE)
	var ours, theirs uint32
	return contest{
		ours:  func() { ours = crc32.Checksum(data, table) },
		peers: map[string]func(){"hash/crc32": func() { theirs = std.ChecksumIEEE(data) }},
		check: func() error { return same([]uint32{ours}, []uint32{theirs}) },
	}
}
