package guard_test

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/internal/guard"
)

func TestOneByteOutsideFaults(t *testing.T) {
	if !guard.Enforced {
		t.Skip("no guard pages on this system")
	}
	for side, stray := range map[guard.Side]int{guard.Start: -1, guard.End: 12} {
		s := guard.Copy(t, side, []int32{1, 2, 3})
		assert.Equal(t, []int32{1, 2, 3}, s)
		_, fault := guard.Catch(func() { *(*byte)(unsafe.Add(unsafe.Pointer(&s[0]), stray)) = 1 })
		assert.True(t, fault, side)

		panicked, fault := guard.Catch(func() { s[stray] = 1 })
		assert.NotNil(t, panicked)
		assert.False(t, fault, "a bounds check is not a fault")
	}
}
