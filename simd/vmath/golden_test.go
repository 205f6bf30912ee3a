package vmath_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"testing"

	"github.com/stretchr/testify/assert"
)

// golden holds a hash of each function's results, which no architecture or GOAMD64 level may change.
var golden = map[string]string{
	"Exp":   "b2c3a34cb608a8b5",
	"Exp2":  "f3d9e60f2b946f01",
	"Log":   "ddf17bf2a4e90d9c",
	"Log2":  "1611df1d81d50419",
	"Sin":   "cb0b8648ac22a630",
	"Cos":   "516efed0914eefe1",
	"Tan":   "a40dbbeae1881035",
	"Atan":  "abc24782acdc9218",
	"Tanh":  "7d71f7c83aade93b",
	"Erf":   "41ab53b3503aa994",
	"Pow":   "8a710e75a0eda18f",
	"Atan2": "91550fe343c57ab1",
}

func TestResultsAreTheSameEverywhere(t *testing.T) {
	for _, fn := range functions {
		hash := fnv.New64a()
		for _, f := range []format{single, double} {
			call := fn.in(f)
			add := func(x, y float64) { hash.Write(binary.LittleEndian.AppendUint64(nil, canonical(call(x, y)))) }
			fn.each(f, 20_000, add)
			fn.eachEdge(f, add)
		}
		assert.Equal(t, golden[fn.name], fmt.Sprintf("%016x", hash.Sum64()), fn.name)
	}
}
