//go:build !race && !purego && (amd64 || arm64)

package frozen

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/gen/internal/test/frozen/testdata/format1"
)

// Check also proves that each instruction set runs its own assembly.
func TestAssemblyMatchesItsSource(t *testing.T) {
	// Format 1 raises a failing bounds check before the loop runs.
	difftest.Check(t, format1.Axpy, format1.AxpySource, difftest.AnyPanic())
	difftest.Check(t, format1.Square, format1.SquareSource, difftest.Len(1, 8))
	difftest.Check(t, format1.Reverse, format1.ReverseSource, difftest.Tile(32))
	difftest.Check(t, format1.Sum[int32], format1.SumSource[int32])
	difftest.Check(t, format1.Sum[int64], format1.SumSource[int64])
	difftest.Check(t, format1.First[int8], format1.FirstSource[int8], difftest.Len(1, 1))
	difftest.Check(t, format1.First[uint16], format1.FirstSource[uint16], difftest.Len(1, 1))
	difftest.Check(t, format1.First[float32], format1.FirstSource[float32], difftest.Len(1, 1))
	difftest.Check(t, format1.Second[[2]int8], format1.SecondSource[[2]int8], difftest.Len(1, 2))
}

// Only assembly can be stopped inside an item.
func TestAssemblyYieldsToItsLaunch(t *testing.T) {
	if asm.Active() == asm.PureGo {
		t.Skip("launchers run their source")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	assert.ErrorIs(t, format1.Spin(ctx, esimd.Default(), esimd.Over(1), []int32{0}), context.DeadlineExceeded)
}
