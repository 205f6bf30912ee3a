package pipeline_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/source/load"
)

var updatePlans = flag.Bool("update", false, "write testdata/plans.txt anew")

// The file has a line for each loop and target, outer loops first: its plan, or why it has none.
func TestPlansStayAsPinned(t *testing.T) {
	program, err := load.Packages(load.Config{}, "../test/kerneltest/testdata/chosen")
	require.NoError(t, err)
	pkg := program.Roots[0]
	var text strings.Builder
	for _, mark := range pkg.Marks {
		lowered, err := front.New(program, pkg.Types).Lower(front.Request{Func: mark.Func, Fast: mark.Fast})
		require.NoError(t, err)
		prepared, err := pipeline.Prepare(lowered.Func)
		require.NoError(t, err)
		fmt.Fprintln(&text, mark.Func.Name())
		for _, tgt := range pipeline.Targets() {
			f, reports, err := pipeline.Finish(prepared, tgt, nil)
			require.NoError(t, err)
			assert.False(t, f.LoosePanics, mark.Func.Name())
			slices.SortFunc(reports, func(a, b vectorize.Report) int { return cmp.Compare(a.Pos, b.Pos) })
			for _, r := range reports {
				outcome := r.Plan
				if r.Lanes == 1 {
					outcome = r.Notes[0].Kind.Name()
				}
				fmt.Fprintf(&text, "\t%-6s %s\n", tgt.ISA, outcome)
			}
		}
	}
	if *updatePlans {
		require.NoError(t, os.WriteFile("testdata/plans.txt", []byte(text.String()), 0o666))
	}
	pinned, err := os.ReadFile("testdata/plans.txt")
	require.NoError(t, err)
	assert.Equal(t, string(pinned), text.String(), "if that is meant, run this test with -update")
}
