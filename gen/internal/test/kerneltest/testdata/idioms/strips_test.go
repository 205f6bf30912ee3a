package idioms

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestCipher(t *testing.T)  { Check(t, Cipher, cipher, Len(3, 0), Any.AtMost()) }
func TestRing(t *testing.T)    { Check(t, Ring, ring) }
func TestOuter(t *testing.T)   { Check(t, Outer, outer, In(0, 300), Any, Any, In(-1, 20), In(-1, 40)) }
func TestEnqueue(t *testing.T) { Check(t, Enqueue, enqueue, Any.AtMost(), Len(3, 0), In(-1, 60)) }
