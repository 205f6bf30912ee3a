package isa

import (
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A program only warns of a LANES_ISA that it cannot obey. With this test, a run of the suite fails.
func TestTheFirstChoiceIsTheOneAskedForOrTheBest(t *testing.T) {
	require.NoError(t, EnvErr())
	want := os.Getenv(EnvVar)
	if want == "" {
		want = available[len(available)-1].String()
	}
	assert.Equal(t, want, Active().String())
}

func TestFindSaysWhyItRefuses(t *testing.T) {
	_, err := Find("sse2")
	assert.ErrorContains(t, err, "unknown ISA")
	_, onAMD64 := Find("avx2")
	_, onARM64 := Find("neon")
	assert.ErrorContains(t, errors.Join(onAMD64, onARM64), "not available")
}
