package engine

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyWholeHugePagesAreAskedFor(t *testing.T) {
	memory, err := syscall.Mmap(-1, 0, 3*hugePage, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	require.NoError(t, err)
	defer func() { assert.NoError(t, syscall.Munmap(memory)) }()
	advised := func() int {
		maps, err := os.ReadFile("/proc/self/smaps")
		require.NoError(t, err)
		return strings.Count(string(maps), " hg")
	}
	before := advised()
	preferHugePages(nil)
	preferHugePages(memory[1:hugePage])
	assert.Equal(t, before, advised())
	preferHugePages(memory[1:])
	asked := advised()
	if syscall.Madvise(memory, syscall.MADV_HUGEPAGE) != nil || advised() == before {
		t.Skip("this system has no transparent huge pages")
	}
	assert.Equal(t, before+1, asked)
}
