package main

import (
	"errors"
	"slices"

	"github.com/klauspost/reedsolomon"

	"github.com/lanes/lanes/examples/erasure"
)

func init() {
	register(row{
		name: "Erasure code, 10+4", unit: "bytes a shard", sizes: [2]int{4 << 10, 1 << 20},
		prepare: func(size int) contest { return encodeShards(10, 4, size) },
	})
}

func encodeShards(data, parity, size int) contest {
	code, ourErr := erasure.New(data, parity)
	library, theirErr := reedsolomon.New(data, parity, reedsolomonOptions()...)
	if err := errors.Join(ourErr, theirErr); err != nil {
		return contest{ours: func() {}, check: func() error { return err }}
	}
	// Both sides write the same memory, which is aligned as the library likes it.
	shards := reedsolomon.AllocAligned(data+parity, size)
	for i, shard := range shards {
		copy(shard, randomBytes(byte(i), size))
	}
	ours, theirs := func() { ourErr = code.Encode(shards) }, func() { theirErr = library.Encode(shards) }
	parityOf := func(encode func()) []byte {
		for _, shard := range shards[data:] {
			clear(shard)
		}
		encode()
		return slices.Concat(shards[data:]...)
	}
	return contest{
		ours:  ours,
		peers: map[string]func(){"klauspost/reedsolomon": theirs},
		check: func() error {
			differ := same(parityOf(ours), parityOf(theirs))
			return errors.Join(ourErr, theirErr, differ)
		},
	}
}
