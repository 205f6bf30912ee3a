// Package erasure is a Reed-Solomon code. It adds parity shards to data shards of equal length, so that any of them
// may be lost as long as there remain as many as there were data shards. It does not find shards that are corrupt.
// The parity is that of github.com/klauspost/reedsolomon with its default options.
//
// It is an example to copy from, and may change in any release.
package erasure

import (
	"errors"
	"fmt"
)

// The errors of Encode and Reconstruct wrap one of these.
var (
	ErrShardCount   = errors.New("erasure: wrong number of shards")
	ErrShardSize    = errors.New("erasure: shards differ in length")
	ErrTooFewShards = errors.New("erasure: too few shards are left")
)

// maxShards is the size of the field, of which each shard takes one element.
const maxShards = 256

// A Code has fixed numbers of data and parity shards. Goroutines may share one.
type Code struct {
	data      int
	generator matrix // shard i is row i times the data shards
	parity    mixer  // the rows from data on
}

// New returns a code with so many data and parity shards.
func New(data, parity int) (*Code, error) {
	if data < 1 || parity < 0 || parity > maxShards-data {
		return nil, fmt.Errorf("erasure: no code has %d data and %d parity shards: it takes from 1 data shard to %d shards in all", data, parity, maxShards)
	}
	// Any data rows of a Vandermonde matrix are independent. They stay so when its top is turned into the identity.
	rows := vandermonde(data+parity, data)
	generator := rows.times(rows[:data].inverse())
	return &Code{data, generator, newMixer(generator[data:])}, nil
}

// Encode overwrites the parity shards, which follow the data shards. All have one length, and none overlaps another.
func (c *Code) Encode(shards [][]byte) error {
	if err := c.checkCount(shards); err != nil {
		return err
	}
	for i := range shards {
		if err := checkSize(shards, i, 0); err != nil {
			return err
		}
	}
	c.parity.apply(shards[c.data:], shards[:c.data])
	return nil
}

// Reconstruct puts a new slice in place of each shard that is missing, which is one of length 0.
func (c *Code) Reconstruct(shards [][]byte) error {
	if err := c.checkCount(shards); err != nil {
		return err
	}
	var present, missing []int
	for i, shard := range shards {
		if len(shard) == 0 {
			missing = append(missing, i)
			continue
		}
		present = append(present, i)
		if err := checkSize(shards, i, present[0]); err != nil {
			return err
		}
	}
	if len(present) < c.data {
		return fmt.Errorf("%w: %d, and it takes %d", ErrTooFewShards, len(present), c.data)
	}
	present = present[:c.data]
	for _, i := range missing {
		shards[i] = make([]byte, len(shards[present[0]]))
	}
	// The inverse of the rows that are left gives the data, and the missing rows give their shards from that.
	rows := matrix(pick(c.generator, missing)).times(matrix(pick(c.generator, present)).inverse())
	newMixer(rows).apply(pick(shards, missing), pick(shards, present))
	return nil
}

func (c *Code) checkCount(shards [][]byte) error {
	if len(shards) != len(c.generator) {
		return fmt.Errorf("%w: %d, and the code has %d", ErrShardCount, len(shards), len(c.generator))
	}
	return nil
}

func checkSize(shards [][]byte, i, model int) error {
	if len(shards[i]) != len(shards[model]) {
		return fmt.Errorf("%w: shard %d has %d bytes, and shard %d has %d", ErrShardSize, i, len(shards[i]), model, len(shards[model]))
	}
	return nil
}

func pick(rows [][]byte, indices []int) [][]byte {
	picked := make([][]byte, len(indices))
	for i, index := range indices {
		picked[i] = rows[index]
	}
	return picked
}
