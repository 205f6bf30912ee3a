package guardpage_test

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/internal/guardpage"
)

func TestOneByteOutsideFaults(t *testing.T) {
	if !guardpage.Enforced {
		t.Skip("no guard pages on this system")
	}
	for side, stray := range map[guardpage.Side]int{guardpage.Start: -1, guardpage.End: 12} {
		s := guardpage.Copy(t, side, []int32{1, 2, 3})
		assert.Equal(t, []int32{1, 2, 3}, s)
		_, fault := guardpage.Catch(func() { *(*byte)(unsafe.Add(unsafe.Pointer(&s[0]), stray)) = 1 })
		assert.True(t, fault, side)

		panicked, fault := guardpage.Catch(func() { s[stray] = 1 })
		assert.NotNil(t, panicked)
		assert.False(t, fault, "a bounds check is not a fault")
	}
}
