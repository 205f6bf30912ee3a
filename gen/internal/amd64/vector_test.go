package amd64_test

import (
	"flag"
	"testing"

	"github.com/lanes/lanes/gen/internal/amd64"
	"github.com/lanes/lanes/gen/internal/irtest"
	"github.com/lanes/lanes/gen/internal/legalize/vectortest"
)

var vectorSeed = flag.Uint64("vectorseed", 1, "picks the lengths, shuffles and inputs of TestVectors")

func TestVectors(t *testing.T) {
	irtest.Run(t, amd64.AVX2(), vectortest.Cases(*vectorSeed))
}
