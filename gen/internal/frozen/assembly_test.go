//go:build !race && !purego && (amd64 || arm64)

package frozen

import (
	"testing"

	"github.com/lanes/lanes/gen/internal/differ"
	"github.com/lanes/lanes/gen/internal/frozen/testdata/format1"
)

// Check also proves that each instruction set runs its own assembly.
func TestAssemblyMatchesItsSource(t *testing.T) {
	differ.Check(t, format1.Axpy, format1.AxpySource)
	differ.Check(t, format1.Square, format1.SquareSource, differ.Len(1, 8))
	differ.Check(t, format1.Reverse, format1.ReverseSource, differ.Tile(32))
	differ.Check(t, format1.Sum[int32], format1.SumSource[int32])
	differ.Check(t, format1.Sum[int64], format1.SumSource[int64])
}
