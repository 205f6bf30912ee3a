package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachFaultHasItsPlace(t *testing.T) {
	for _, f := range faults {
		text, err := os.ReadFile(filepath.Join("../../..", f.file))
		require.NoError(t, err)
		assert.Equal(t, 1, strings.Count(string(text), f.right), "%s has changed: update its fault, %q", f.file, f.right)
	}
}
