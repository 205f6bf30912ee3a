package vectortest

import (
	"math/rand/v2"
	"testing"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/test/irtest"
	"github.com/lanes/lanes/internal/isa"
)

// changed lists the cases whose code changes with any one of some features.
var changed = []struct {
	with isa.Features
	add  func(*suite)
}{
	{isa.FastGather, (*suite).indexed},
	{isa.VBMI, (*suite).tables},
	{isa.VBMI, (*suite).shuffles},
	{isa.VBMI, (*suite).interleavings},
	{isa.VPCLMULQDQ | isa.PMULL, (*suite).carryless},
	{isa.GFNI, (*suite).fields},
	{isa.GFNI, (*suite).byteMaps},
	{isa.VNNI | isa.AVXVNNI | isa.DotProd | isa.I8MM, (*suite).byteDots},
	{isa.VNNI | isa.AVXVNNI, (*suite).wordDots},
	{isa.BF16, (*suite).bfloat16Dots},
	{isa.VPOPCNTDQ | isa.BITALG, (*suite).bitCounts},
	{isa.VBMI2, (*suite).compressions},
	{isa.VBMI2, (*suite).doubleShifts},
}

// RunBundles checks, on each bundle of base, the cases that the features new in it change.
func RunBundles(t *testing.T, base *target.Target, seed uint64) {
	for i, bundle := range base.Bundles[1:] {
		s := &suite{Rand: rand.New(rand.NewPCG(seed, 0))}
		for _, cases := range changed {
			if cases.with&bundle.Features&^base.Bundles[i].Features != 0 {
				cases.add(s)
			}
		}
		if len(s.cases) > 0 {
			t.Run(bundle.Name, func(t *testing.T) { irtest.Run(t, base.With(bundle.Features), s.cases) })
		}
	}
}

func (s *suite) byteDots() {
	for _, n := range []int{1, 4, 8, 16, 35} {
		for signs := range int64(4) {
			s.dots(ir.I8.Vector(4*n), ir.I32.Vector(n), signs)
		}
	}
}
