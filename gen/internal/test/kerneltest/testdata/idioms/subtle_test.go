package idioms

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestSubtle(t *testing.T) { Check(t, Subtle, subtleCount) }
