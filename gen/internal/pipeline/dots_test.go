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
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/source/load"
)

var loopsLine = regexp.MustCompile(`(?m)^Loops:(.*)$`)

// Other code would pass the kernels' own tests too.
func TestSumsOfProductsGetTheirVectorCode(t *testing.T) {
	program, err := load.Packages(load.Config{}, "../test/kerneltest/testdata/dots")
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
		wanted := loopsLine.FindStringSubmatch(docs[mark.Func.Name()])
		if wanted == nil {
			continue
		}
		lowered, err := front.New(program, pkg.Types).Lower(front.Request{Func: mark.Func, Fast: mark.Fast})
		require.NoError(t, err)
		prepared, err := pipeline.Prepare(lowered.Func)
		require.NoError(t, err)
		for _, tgt := range pipeline.Targets() {
			ops := innermostOps(t, prepared, tgt.With(tgt.Bundles[len(tgt.Bundles)-1].Features))
			for word := range strings.FieldsSeq(wanted[1]) {
				op, absent := strings.CutPrefix(word, "-")
				assert.Equal(t, !absent, ops[op], "%s on %s: %s", mark.Func.Name(), tgt.ISA, word)
			}
		}
	}
}

// innermostOps returns the names of the operations on vectors in the innermost loops that are not cold, as legalize finds them.
func innermostOps(t *testing.T, prepared *ir.Func, tgt *target.Target) map[string]bool {
	passes := pipeline.For(tgt, new([]vectorize.Report))
	f, err := pass.Apply(prepared, passes[:slices.IndexFunc(passes, func(p pass.Pass) bool { return p.Name == "legalize" })])
	require.NoError(t, err)
	ops := map[string]bool{}
	f.Body.Walk(func(v *ir.Value) {
		loop := v.Region.Loop()
		if loop != nil && loop.Owner.IsFree() && !loop.Has((*ir.Value).IsLoop) && (v.Type.IsVector() || v.Op == ir.Reduce) {
			ops[v.Op.String()] = true
		}
	})
	return ops
}
