//go:build !race && !purego && (amd64 || arm64)

package opcoverage_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/test/kerneltest"
	"github.com/lanes/lanes/gen/internal/test/scratch"
)

var (
	counts  = flag.String("lanes", "", "run every operation on every element type, for these lane counts, for all, or for mixed ones")
	pattern = flag.String("kernels", "", "run the kernels whose name matches this expression")
	arch    = flag.String("arch", runtime.GOARCH, "the architecture to run the kernels on")
)

var withOneType = slices.Concat(arithmetic, masks, shuffles, memory, galois)

// sampleLanes gives each of the elements a lane count. Go builds every method for every vector type, so there are few:
// the first element with a count is an integer, and serves as the index of the others.
var sampleLanes = []int{13, 32, 16, 7, 8, 3, 3, 4, 7, 3, 8, 7, 4}

// sample gives each operation one vector type, taking them in turn.
func sample() (kernels []kernel) {
	var singles, pairs []cell
	for i, e := range elements {
		indices := elements[slices.Index(sampleLanes, sampleLanes[i])]
		singles = append(singles, cell{element: e, lanes: sampleLanes[i], indices: indices})
	}
	for _, c := range singles {
		for _, other := range singles {
			if other.lanes == c.lanes && other != c {
				pairs = append(pairs, cell{element: c.element, lanes: c.lanes, second: other.element})
			}
		}
	}
	pairs = append(pairs, cell{element: elements[1], lanes: 8, second: elements[4]}, cell{element: elements[2], lanes: 8, second: elements[4]})
	for i, op := range withOneType {
		fitting := op.on(singles)
		kernels = append(kernels, fitting[i%len(fitting)])
	}
	for _, op := range withSecondType {
		kernels = append(kernels, op.on(pairs)...)
	}
	return kernels
}

func (op operation) on(cells []cell) (kernels []kernel) {
	for _, c := range cells {
		if op.fits(c) {
			kernels = append(kernels, kernel{op, c})
		}
	}
	return kernels
}

// product gives each operation every element type, or every pair of them.
func product(lanes int) (kernels []kernel) {
	for _, e := range elements {
		for _, op := range withOneType {
			kernels = append(kernels, op.on([]cell{{element: e, lanes: lanes}})...)
		}
		for _, second := range elements {
			for _, op := range withSecondType {
				kernels = append(kernels, op.on([]cell{{element: e, lanes: lanes, second: second}})...)
			}
		}
	}
	return kernels
}

// mixed is a product in which each kernel has another lane count, so that all of them occur.
func mixed() (kernels []kernel) {
	for i, k := range product(4) {
		for turn := 7 * i; ; turn++ {
			k.cell.lanes = laneCounts[turn%len(laneCounts)]
			if k.fits(k.cell) {
				break
			}
		}
		kernels = append(kernels, k)
	}
	return kernels
}

func newModule(t *testing.T) *scratch.Module {
	m, err := scratch.New("vocabulary")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, m.Close()) })
	_, err = m.Lanes("version") // or a tool that does not build would be blamed on each kernel in turn
	require.NoError(t, err)
	return m
}

func TestCompiledIsAsUncompiled(t *testing.T) {
	t.Parallel()
	m := newModule(t)
	if *counts == "" {
		files := filesOf(sample())
		for _, name := range []string{"smallfloats.go", "smallfloats_test.go"} {
			text, err := os.ReadFile(filepath.Join("testdata", name))
			require.NoError(t, err)
			files[name] = string(text)
		}
		run(t, m, "sample", files)
		return
	}
	names, wanted := strings.Split(*counts, ","), regexp.MustCompile(*pattern)
	if *counts == "all" {
		names = strings.Fields(strings.Trim(fmt.Sprint(laneCounts), "[]"))
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			kernels := mixed()
			if name != "mixed" {
				lanes, _ := strconv.Atoi(name)
				require.True(t, exists(lanes), "no vector has %s lanes", name)
				kernels = product(lanes)
			}
			run(t, m, "x"+name, filesOf(slices.DeleteFunc(kernels, func(k kernel) bool { return !wanted.MatchString(k.twin()) })))
		})
	}
}

func run(t *testing.T, m *scratch.Module, name string, files map[string]string) {
	p, err := kerneltest.Parse(name, files)
	require.NoError(t, err)
	wanted := regexp.MustCompile(*pattern)
	kernels := slices.DeleteFunc(slices.Clone(p.Kernels), func(k kerneltest.Kernel) bool { return !wanted.MatchString(k.Twin) })
	report, err := kerneltest.Run(t.Context(), m, *arch, p, kernels)
	require.NoError(t, err)
	for _, k := range kernels {
		result := report.Results[k.Twin]
		if result.Status == kerneltest.NotRun {
			t.Skip(result.Output)
		}
		if result.Status != kerneltest.Passed {
			t.Errorf("%s %s\n%s", k.Twin, result.Status, result.Output)
		}
	}
	t.Logf("%d kernels", len(kernels))
}

// receivers gives the name under which the operations call the methods of each type.
var receivers = strings.NewReplacer("simd.Vec.", "a.", "simd.Mask.", "m.", "simd.Float16.", "x.", "simd.BFloat16.", "x.", "simd.TFloat32.", "x.")

func TestSampleHasEveryOperationAndType(t *testing.T) {
	smallFloatKernels, err := os.ReadFile("testdata/smallfloats.go")
	require.NoError(t, err)
	text := filesOf(sample())["kernels.go"] + string(smallFloatKernels)
	for _, e := range elements {
		assert.True(t, slices.ContainsFunc(sample(), func(k kernel) bool { return k.cell.element == e }), e.name)
	}
	_, funcs := exported(t, "simd")
	for _, name := range funcs {
		// String allocates, so it does not compile.
		if call := receivers.Replace(name); !strings.HasSuffix(call, ".String") {
			assert.True(t, strings.Contains(text, call+"(") || strings.Contains(text, call+"["), "no operation calls %s", name)
		}
	}
}
