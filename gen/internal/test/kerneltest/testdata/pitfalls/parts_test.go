package pitfalls

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestLastPart(t *testing.T) { Check(t, LastPart, lastPart, Len(0, 1)) }

func TestPartOfEachLane(t *testing.T) { Check(t, PartOfEachLane, partOfEachLane, Len(0, 1)) }

func TestPartsOfParts(t *testing.T) { Check(t, PartsOfParts, partsOfParts, Len(0, 1).Rows(4, 0)) }
