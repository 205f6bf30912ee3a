package safety

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestScaleColumn(t *testing.T) { Check(t, ScaleColumn, scaleColumn, In(0, 3), UpTo(300)) }
