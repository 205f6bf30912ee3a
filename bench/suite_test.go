package bench

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/bench/internal/suite"
	"github.com/lanes/lanes/internal/isatest"
)

func TestSuiteMatchesPlainGo(t *testing.T) {
	for _, b := range slices.Concat(suite.Loops, suite.Variants, suite.Groups, []suite.Benchmark{suite.VecSgemm}) {
		t.Run(b.Name, func(t *testing.T) {
			p := b.Small()
			verify := p.Verifier()
			require.Error(t, verify(func() {}), "the check passes a kernel that does nothing")
			isatest.Each(t, func(t *testing.T) { require.NoError(t, verify(p.Twin)) })
		})
	}
}

// BenchmarkLoops runs on one core. With isa=purego it times the plain Go loop.
func BenchmarkLoops(b *testing.B) {
	for _, benchmark := range slices.Concat(suite.Loops, suite.Variants) {
		b.Run(benchmark.Name, func(b *testing.B) {
			p := benchmark.Full()
			isatest.TimeEach(b, p.Bytes, p.Twin)
		})
	}
}

// BenchmarkGroups runs on all cores. With isa=purego the items take turns at each barrier, which is slow;
// plain solves the same problem on one goroutine, without groups.
func BenchmarkGroups(b *testing.B) {
	for _, benchmark := range suite.Groups {
		b.Run(benchmark.Name, func(b *testing.B) {
			p := benchmark.Full()
			isatest.Beside(b, p.Bytes, "plain", func() { p.Plain(1) }, p.Twin)
		})
	}
}

func BenchmarkEmptyLaunch(b *testing.B) { isatest.TimeEach(b, 0, suite.Empty.Full().Twin) }
