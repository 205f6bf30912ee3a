package front_test

import (
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/front/testdata/samples"
	"github.com/lanes/lanes/gen/internal/source/load"
)

func TestAllOfSimdCompiles(t *testing.T) {
	var inlined []*types.Func
	for _, f := range samples.Vectors {
		inlined = append(inlined, lower(t, nameOf(f), false).Inlined...)
	}
	for _, fn := range functionsOf(t, load.ModulePath+"/simd") {
		switch file := filepath.Base(program(t).Fset().Position(fn.Pos()).Filename); {
		case !fn.Exported():
		case strings.HasPrefix(file, "derived_"):
			assert.True(t, slices.Contains(inlined, fn), "no sample inlines %s", fn.FullName())
		default:
			assert.True(t, front.IsIntrinsic(fn), "%s is not an intrinsic", fn.FullName())
		}
	}
}

// A twin cannot name the tables of package math, so a function that reads one does not compile either.
func TestAllOfMathCompilesUnderFast(t *testing.T) {
	var refused []string
	for _, fn := range functionsOf(t, testdata+"maths") {
		lowered, err := front.New(program(t), fn.Pkg()).Lower(front.Request{Func: fn, Fast: true})
		if err != nil || slices.ContainsFunc(lowered.Args, func(arg front.Arg) bool { return arg.Global != nil }) {
			refused = append(refused, fn.Name())
		}
	}
	assert.Empty(t, refused)
}
