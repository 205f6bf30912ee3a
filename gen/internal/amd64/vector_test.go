package amd64_test

import (
	"flag"
	"testing"

	"github.com/lanes/lanes/gen/internal/amd64"
	"github.com/lanes/lanes/gen/internal/irtest"
	"github.com/lanes/lanes/gen/internal/legalize/vectortest"
	"github.com/lanes/lanes/gen/internal/target"
)

var vectorSeed = flag.Uint64("vectorseed", 1, "picks the lengths, shuffles and inputs of TestVectors")

func TestVectors(t *testing.T) {
	for _, tgt := range []*target.Target{amd64.AVX2(), amd64.AVX512()} {
		t.Run(tgt.ISA, func(t *testing.T) { irtest.Run(t, tgt, vectortest.Cases(*vectorSeed)) })
	}
}
