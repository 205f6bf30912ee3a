package promises

import (
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/guardpage"
	"github.com/lanes/lanes/internal/isatest"
)

// An element that changes after the speculative pass has read it must not make the lanes store past the end.
func staysInside[T any](t *testing.T, keep func(out []T, done, x []int32) int) {
	isatest.Each(t, func(t *testing.T) {
		out, done, x := guardpage.Make[T](t, guardpage.End, 2), make([]int32, 512), make([]int32, 512)
		defer race(func() {
			for i := range x[:16] {
				x[i] ^= 1
			}
		})()
		for i := range 60000 {
			_, fault := guardpage.Catch(func() { keep(out, done[:64<<(i%2*3)], x) })
			require.False(t, fault)
		}
	})
}

func TestKeepPositive(t *testing.T) {
	Check(t, KeepPositive, keepPositive)
	staysInside(t, KeepPositive)
}

func TestKeepPairs(t *testing.T) {
	Check(t, KeepPairs, keepPairs)
	staysInside(t, KeepPairs)
}

func TestKeepTwice(t *testing.T) {
	Check(t, KeepTwice, keepTwice, Len(2, 0))
	staysInside(t, KeepTwice)
}

func TestKeepUndone(t *testing.T) {
	Check(t, KeepUndone, keepUndone, Any, In(0, 3), Len(1, 1))
	staysInside(t, KeepUndone)
}

func TestMarkWhileInside(t *testing.T) {
	Check(t, MarkWhileInside, markWhileInside, Len(2, 0), Any, Any.Below(1, 0).Strays())
	staysInside(t, MarkWhileInside)
}
