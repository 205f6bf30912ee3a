package twin

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// crossCheck writes the comparison with the source, which the Go compiler drops unless the tag lanescheck is set.
// A standalone file has none, since its package would have to import reflect and fmt.
func (f *file) crossCheck(s *signature, level string) {
	if f.Standalone != nil {
		return
	}
	source := s.instanceName()
	if s.receivers == 1 {
		source = "(" + s.params[0].typeName + ")." + source
	}
	vars := slices.Concat(s.params, s.results)
	f.line("if %s.Checking {\ndefer %s.Begin(%s, %s, %s)()\n}",
		f.asmABI(), f.check(s.Function, vars), level, source, join(vars, func(v variable) string { return "&" + v.name }))
}

// check returns the abi.Check for a function with the given parameters and results.
func (f *file) check(fn *Function, vars []variable) string {
	var globals []*types.Var
	approximate, unordered := fn.Fast, false
	for _, v := range fn.Variants() {
		for _, arg := range v.Args {
			if arg.Global != nil && !slices.Contains(globals, arg.Global) {
				globals = append(globals, arg.Global)
			}
		}
		uses := v.Func.Uses()
		v.Func.Body.Walk(func(op *ir.Value) {
			if op.Op == ir.Atomic && fn.Kernel { // a plain function's run in the source's order
				kind := ir.AtomicKind(op.Aux)
				approximate = approximate || kind == ir.AtomicAdd && op.Type.Kind.IsFloat()
				unordered = unordered || uses[op.ID] > 0 || kind == ir.AtomicSwap || kind == ir.AtomicCAS
			}
		})
	}
	var labels []string
	for _, global := range globals {
		labels = append(labels, global.Name())
	}
	for _, v := range vars {
		labels = append(labels, v.name)
	}
	fields := fmt.Sprintf("Function: %q, Names: %q", f.Package.Name()+"."+fn.Name(), strings.Join(labels, " "))
	if approximate {
		fields += ", Approximate: true"
	}
	if unordered {
		fields += ", Unordered: true"
	}
	if len(globals) > 0 {
		fields += ", Globals: []any{" + join(globals, func(v *types.Var) string { return "&" + f.global(v) }) + "}"
	}
	return f.asmABI() + ".Check{" + fields + "}"
}
