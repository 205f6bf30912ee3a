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
	"Exp":   "bc517b639c322e56",
	"Exp2":  "f5311d49941ad421",
	"Log":   "9e2e98383b8f478e",
	"Log2":  "1b49436798a036bc",
	"Sin":   "86d0d0110b4ad25c",
	"Cos":   "fc78198b479ebe65",
	"Tan":   "fab62cfe48d3e641",
	"Atan":  "1a4761e707d15cf4",
	"Asin":  "5f1d6223aad327f0",
	"Acos":  "aa30187e2ed390cc",
	"Tanh":  "7d71f7c83aade93b",
	"Erf":   "41ab53b3503aa994",
	"Pow":   "1c71b5c70d52fba2",
	"Atan2": "c7125a9449917029",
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
