package idioms

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestExpand(t *testing.T) {
	Check(t, Expand[uint8], expand[uint8], Any, In(0, 1), Any.AtMost())
	Check(t, Expand[int16], expand[int16])
	Check(t, Expand[float32], expand[float32], Any, Any, Any.AtMost())
	Check(t, Expand[float64], expand[float64])
}
func TestRefill(t *testing.T)     { Check(t, Refill, refill, Any, Any.AtMost(), In(-2, 3)) }
func TestSkip(t *testing.T)       { Check(t, Skip, skip, Any, Len(2, 0).AtMost()) }
func TestOneOrTwo(t *testing.T)   { Check(t, OneOrTwo, oneOrTwo, Len(2, 0).AtMost()) }
func TestEscape(t *testing.T)     { Check(t, Escape, escape, Len(2, 0).AtMost(), Any.Text(`ab"\`)) }
func TestFromLatin1(t *testing.T) { Check(t, FromLatin1, fromLatin1, Len(2, 0)) }
func TestGaps(t *testing.T)       { Check(t, Gaps, gaps, Len(3, 0)) }
