package pitfalls

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestDoomedLoad(t *testing.T) { Check(t, DoomedLoad, doomedLoad, In(0, 1000), In(999, 1001)) }

func TestDoomedDivision(t *testing.T) {
	Check(t, DoomedDivision, doomedDivision, In(0, 1000), In(999, 1001))
}

func TestDoomedItem(t *testing.T) { Check(t, DoomedItem, doomedItem, In(0, 1000), Any, In(999, 1001)) }
