package tables

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestUnpackWords(t *testing.T) {
	Check(t, UnpackWords, unpackWords, Len(8, 0), Len(13, 2))
	Check(t, UnpackWords, unpackWords, Any, Len(2, 0).AtMost())
}
func TestUnpackPairs(t *testing.T) { Check(t, UnpackPairs, unpackPairs, Any, Len(1, 1).AtMost()) }
func TestUnpackBytes(t *testing.T) { Check(t, UnpackBytes, unpackBytes, Any, Len(2, 0).AtMost()) }
func TestUnpackStraddling(t *testing.T) {
	Check(t, UnpackStraddling, unpackStraddling, Len(13, 0), Len(1, 1))
}
func TestUnpackSamples(t *testing.T) {
	Check(t, UnpackSamples, unpackSamples, Any, Len(3, 1))
	Check(t, UnpackSamples, unpackSamples, Any, Len(3, 2).AtMost())
}
