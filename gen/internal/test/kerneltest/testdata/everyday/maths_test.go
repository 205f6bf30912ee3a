package everyday

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestDecimals(t *testing.T) {
	Check(t, Decimals, decimals)
	Check(t, Decimals, decimals, Any, In(-330, 315))
}

func TestPolar(t *testing.T) { Check(t, Polar, polar, In(-9, 9), Within(1e-12)) }
