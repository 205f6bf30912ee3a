package bytetable

import (
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
)

func tableOf(n int, entry func(i int) int) (entries []uint64) {
	for i := range n {
		entries = append(entries, uint64(byte(entry(i))))
	}
	return entries
}

// check folds the formula over all indices.
func check(t *testing.T, formula Formula, entries []uint64) {
	b := ir.NewBuilder(ir.NewFunc("f", 0))
	require.Equal(t, entries, formula.Build(b, b.Steps(ir.I8.Vector(len(entries)), 1)).Table, "%+v", formula)
}

func TestCommonTablesAreShort(t *testing.T) {
	const base64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	valueIn := func(digits string) func(int) int {
		return func(i int) int { return strings.IndexByte(digits, byte(i)) }
	}
	for name, c := range map[string]struct {
		entries      []uint64
		instructions int
	}{
		"base 64 digits": {tableOf(64, func(i int) int { return int(base64[i]) }), 5},
		"base 64 values": {tableOf(256, valueIn(base64)), 11},
		"URL values":     {tableOf(256, valueIn(base64[:62]+"-_")), 11},
		"hex values":     {tableOf(256, valueIn("0123456789abcdef")), 9},
		"ones":           {tableOf(256, func(i int) int { return bits.OnesCount(uint(i)) }), 6},
		"reversed":       {tableOf(256, func(i int) int { return int(bits.Reverse8(uint8(i))) }), 6},
	} {
		formula := Compress(c.entries)
		require.NotNil(t, formula, name)
		assert.Equal(t, c.instructions, formula.Instructions(), name)
		check(t, formula, c.entries)
	}
}

func TestRandomRuns(t *testing.T) {
	r, found := rand.New(rand.NewPCG(1, 2)), 0
	for range 2000 {
		run, filler, start, slope := 2+r.IntN(60), r.IntN(256), 0, 0
		entries := tableOf([]int{17 + r.IntN(240), 64, 256}[r.IntN(3)], func(i int) int {
			if r.IntN(run) == 0 {
				start, slope = []int{filler, r.IntN(256)}[r.IntN(2)], min(r.IntN(3), 1)
			}
			return start + slope*i
		})
		if formula := Compress(entries); formula != nil {
			check(t, formula, entries)
			found++
		}
	}
	assert.Greater(t, found, 500)
}
