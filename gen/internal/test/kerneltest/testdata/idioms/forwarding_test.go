package idioms

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestStoreThenLoad(t *testing.T) {
	Check(t, StoreThenLoad[uint8], storeThenLoad[uint8], In(0, 9))
	Check(t, StoreThenLoad[float32], storeThenLoad[float32], In(0, 9))
}
func TestStoreThenTest(t *testing.T) { Check(t, StoreThenTest, storeThenTest, In(-50, 50)) }
