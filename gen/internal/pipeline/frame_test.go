package pipeline

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
)

func TestFrameIsBounded(t *testing.T) {
	const mebibyte = 1 << 20
	f := ir.NewFunc("roomy", 0)
	b := ir.NewBuilder(f)
	for range maxFrame / mebibyte {
		b.Alloca(mebibyte)
	}
	passes := []pass.Pass{pass.New("frame", refuseLargeFrame)}
	_, err := pass.Apply(f, passes)
	require.NoError(t, err)
	b.Pos = 7
	b.Alloca(1)
	_, err = pass.Apply(f, passes)
	require.ErrorContains(t, err, "the variables of roomy take over 256 MiB of stack")
	require.Equal(t, b.Pos, err.(*ir.Error).Pos)
}
