package pipeline_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pipeline"
)

// A search whose result takes more than the counter leaves its match to the loops after the one that found it.
// With AVX-512 one of those is masked, and a mask counts fewer than 256 iterations. Few machines can run that, so it is interpreted.
func TestAMatchIsKeptAtAnyDistanceFromTheEnd(t *testing.T) {
	const search = "for i, e := range x {\nif e > v { return e + int32(i) }\n}"
	bodies := map[string]string{"marked": "//lanes:simd\n" + search, "unmarked": search}
	g := generate(t, bodies)
	for name := range bodies {
		_, reports, err := pipeline.Finish(g.prepare(t, name), amd64.AVX512(), func(_ *target.Target, stages []pass.Stage) error {
			const match = 100
			for _, stage := range stages {
				for n := match + 1; n <= match+2*256+1; n++ {
					x, size := make([]int32, n), interp.Int(int64(n))
					x[match] = 7
					results, err := interp.Run(stage.Func, interp.Int(0), interp.Slice(x), size, size, interp.Slice(x), size, size)
					require.NoError(t, err)
					require.EqualValues(t, 7+match, results[0].Int(), "%s, %d elements, after %s", name, n, stage.Pass)
				}
			}
			return nil
		})
		require.NoError(t, err)
		require.Greater(t, reports[0].Lanes, 1, name)
	}
}
