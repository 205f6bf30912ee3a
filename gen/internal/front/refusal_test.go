package front_test

import (
	"errors"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// functionsOf lists the functions and methods of a package.
func functionsOf(t *testing.T, path string) []*types.Func {
	roots := program(t).Roots
	scope := roots[slices.IndexFunc(roots, func(p *load.Package) bool { return p.Types.Path() == path })].Types.Scope()
	var all []*types.Func
	for _, name := range scope.Names() {
		switch obj := scope.Lookup(name).(type) {
		case *types.Func:
			all = append(all, obj)
		case *types.TypeName:
			if named, ok := obj.Type().(*types.Named); ok {
				all = slices.AppendSeq(all, named.Methods())
			}
		}
	}
	return all
}

func refusalOf(t *testing.T, fn *types.Func) *ir.Error {
	_, err := front.New(program(t), fn.Pkg()).Lower(front.Request{Func: fn})
	refusal, ok := errors.AsType[*ir.Error](err)
	require.True(t, ok, "it compiles")
	return refusal
}

// lineAt returns a line of source with its comments.
func lineAt(t *testing.T, pos token.Pos) string {
	at := program(t).Fset().Position(pos)
	source, err := os.ReadFile(at.Filename)
	require.NoError(t, err)
	return strings.Split(string(source), "\n")[at.Line-1]
}

func TestRefusalsSayWhereAndWhy(t *testing.T) {
	quoted := regexp.MustCompile(`/[/*] (.*?)(?: \*/|$)`)
	for _, fn := range functionsOf(t, testdata+"refused") {
		if fn.Exported() {
			t.Run(fn.Name(), func(t *testing.T) {
				refusal := refusalOf(t, fn)
				line := lineAt(t, refusal.Pos)
				require.Regexp(t, quoted, line, refusal.Message)
				require.Contains(t, refusal.Message, quoted.FindStringSubmatch(line)[1])
			})
		}
	}
}

func TestARefusalInACalleeNamesTheCall(t *testing.T) {
	refusal := refusalOf(t, program(t).Lookup(testdata+"refused", "InCallee").(*types.Func))
	require.Contains(t, program(t).Line(refusal.Other), "func InCallee")
	require.Equal(t, "grow is inlined here", refusal.OtherMessage)
}

func TestTheStandardLibraryIsLoweredOrRefused(t *testing.T) {
	lowered := 0
	for _, path := range libraries {
		for _, fn := range functionsOf(t, path) {
			require.NotPanics(t, func() {
				out, err := front.New(program(t), fn.Pkg()).Lower(front.Request{Func: fn, Fast: true})
				if refusal, ok := errors.AsType[*ir.Error](err); ok {
					require.True(t, refusal.Pos.IsValid(), "%s: %v", fn, err)
					return
				}
				lowered++
				require.NoError(t, ir.Verify(out.Func), "%s", fn)
			}, "%s", fn)
		}
	}
	require.Greater(t, lowered, 400)
}
