package bench

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/bench/internal/suite"
	"github.com/lanes/lanes/internal/isa"
	"github.com/lanes/lanes/internal/isatest"
)

// golden holds, for each kernel that is not marked fast, a hash of all its buffers after one run.
var golden = map[string]string{
	"saxpy-4K-strict": "e1ea06addb1c2e8a",
	"dot-i8":          "9af314a64737baf1",
	"gray":            "3e752c773ab3f4e4",
	"blur":            "b21ee2f15faf94e0",
	"count":           "ddf4b5a6d2718047",
	"filter":          "5d1b0c581e0467a6",
	"gather":          "ba039192627dbe5e",
	"scan":            "cdb23e3e9d360ee4",
	"histogram":       "f371052198983f29",
	"transpose":       "ccdbc187b3972825",
}

//go:noinline
func multiplyAdd(x, y, z float32) float32 { return x*y + z }

// goFuses is whether the Go compiler rounds x*y + z only once here, as it may. A strict twin never does.
var goFuses = multiplyAdd(1+0x1p-12, 1+0x1p-12, -1) != 0x1p-11

func TestStrictKernelsAreTheSameEverywhere(t *testing.T) {
	all := slices.Concat(suite.Loops, suite.Variants, suite.Groups)
	for name, want := range golden {
		t.Run(name, func(t *testing.T) {
			i := slices.IndexFunc(all, func(b suite.Benchmark) bool { return b.Name == name })
			require.GreaterOrEqual(t, i, 0, "no such benchmark")
			isatest.Each(t, func(t *testing.T) {
				if name == "saxpy-4K-strict" && isa.Active() == isa.PureGo && goFuses {
					t.Skip("Go fuses the source's multiply and add")
				}
				p, hash := all[i].Small(), fnv.New64a()
				p.Twin()
				for _, arg := range p.Args {
					if _, isSize := arg.(int); !isSize {
						require.NoError(t, binary.Write(hash, binary.LittleEndian, arg))
					}
				}
				assert.Equal(t, want, fmt.Sprintf("%016x", hash.Sum64()))
			})
		})
	}
}
