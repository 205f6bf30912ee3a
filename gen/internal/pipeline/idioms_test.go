package pipeline_test

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/gen/internal/pass/slp"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/source/load"
)

var codeLine = regexp.MustCompile(`(?m)^Code:(.*)$`)

// Scalar code would pass the kernels' own tests too.
func TestIdiomsGetTheirVectorCode(t *testing.T) {
	for _, name := range []string{"idioms", "tables"} {
		checkCodeLines(t, name)
	}
}

func checkCodeLines(t *testing.T, name string) {
	program, err := load.Packages(load.Config{}, "../test/kerneltest/testdata/"+name)
	require.NoError(t, err)
	pkg, docs := program.Roots[0], map[string]string{}
	for _, file := range pkg.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				docs[fn.Name.Name] = fn.Doc.Text()
			}
		}
	}
	for _, mark := range pkg.Marks {
		wanted := codeLine.FindStringSubmatch(docs[mark.Func.Name()])
		if wanted == nil {
			continue
		}
		for _, typeArgs := range mark.Instances {
			for _, tgt := range pipeline.Targets() {
				lowered, err := front.New(program, pkg.Types).Lower(front.Request{Func: mark.Func, TypeArgs: typeArgs, Fast: mark.Fast, ISA: tgt.ISA})
				require.NoError(t, err)
				ops := vectorOps(t, lowered.Func, tgt)
				assert.NotEmpty(t, ops, "%s%v on %s", mark.Func.Name(), typeArgs, tgt.ISA)
				for word := range strings.FieldsSeq(wanted[1]) {
					choices, absent := strings.CutPrefix(word, "-")
					found := slices.ContainsFunc(strings.Split(choices, "|"), func(op string) bool { return ops[op] })
					assert.Equal(t, !absent, found, "%s%v on %s: %s", mark.Func.Name(), typeArgs, tgt.ISA, word)
				}
			}
		}
	}
}

// vectorOps returns the names of the operations on vectors in the loops of f once it is vectorised, and of its reductions.
func vectorOps(t *testing.T, f *ir.Func, tgt *target.Target) map[string]bool {
	prepared, err := pipeline.Prepare(f)
	require.NoError(t, err)
	ops := map[string]bool{}
	_, _, err = pipeline.Finish(prepared, tgt, func(_ *target.Target, stages []pass.Stage) error {
		slp.Run(simplify.Run(stages[0].Func)).Body.Walk(func(v *ir.Value) {
			if (v.Region.Loop() != nil || v.Op == ir.Reduce) && (v.Accessed().IsVector() || len(v.Args) > 0 && v.Args[0].Type.IsVector()) {
				ops[v.Op.String()] = true
			}
		})
		return nil
	})
	require.NoError(t, err)
	return ops
}
