package fuzz

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"path"
	"runtime/debug"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/test/kerneltest"
	"github.com/lanes/lanes/gen/internal/test/scratch"
)

// blamePrefix starts the output of a failure whose pass is known.
const blamePrefix = "pass "

// Stages returns a Tester that interprets a kernel after each pass for arch's targets, until the IR
// has native instructions, and compares it with what the front end made.
func Stages(arch string) Tester {
	return inModule(func(ctx context.Context, m *scratch.Module, files map[string]string, kernels map[string]*Kernel) (map[string]kerneltest.Result, error) {
		targets := slices.DeleteFunc(pipeline.Targets(), func(t *target.Target) bool { return t.Arch != arch })
		if len(targets) == 0 {
			return nil, fmt.Errorf("no target for %s", arch)
		}
		for name, text := range files {
			if err := m.Write(path.Join(packageName, name), text); err != nil {
				return nil, err
			}
		}
		program, err := load.Packages(load.Config{Dir: m.Dir}, "./"+packageName)
		if err != nil {
			return nil, err
		}
		pkg := program.Roots[0]
		if len(pkg.Errors) > 0 {
			return nil, pkg.Errors[0]
		}
		compiler, results := front.New(program, pkg.Types), map[string]kerneltest.Result{}
		for _, mark := range pkg.Marks {
			for _, t := range targets {
				if results[mark.Twin] = kernels[mark.Twin].stages(compiler, mark.Func, t); results[mark.Twin].Status != kerneltest.Passed {
					break
				}
			}
		}
		return results, ctx.Err()
	})
}

func (k *Kernel) stages(compiler *front.Compiler, fn *types.Func, t *target.Target) (result kerneltest.Result) {
	stage := "front"
	blame := func(status kerneltest.Status, problem any) kerneltest.Result {
		return kerneltest.Result{Status: status, Output: fmt.Sprintf("%s%s: %v", blamePrefix, stage, problem)}
	}
	defer func() {
		if r := recover(); r != nil {
			result = blame(kerneltest.Refused, fmt.Sprintf("%v\n%.3000s", r, debug.Stack()))
		}
	}()
	lowered, err := compiler.Lower(front.Request{Func: fn, Fast: k.fast, ISA: t.ISA})
	if err != nil {
		return blame(kerneltest.Refused, err)
	}
	f, perItem := lowered.Func, k.isItem
	run := func() (runs []run) {
		for _, n := range []int{0, 3, 37, 70} {
			runs = append(runs, k.interpret(f, perItem, fn.Signature(), lowered.Args, n))
		}
		return runs
	}
	want := run()
	for _, pass := range append(pipeline.Shared(), pipeline.For(t, new([]vectorize.Report))...) {
		stage, perItem = pass.Name, perItem && pass.Name != "barriers"
		if f, err = pipeline.Apply(f, []pipeline.Pass{pass}); err != nil {
			return blame(kerneltest.Refused, err)
		}
		if f.Body.Has(func(v *ir.Value) bool { return v.Op == ir.Native }) {
			continue
		}
		for i, got := range run() {
			if err := errors.Join(want[i].fault, got.fault, got.differs(want[i])); err != nil {
				return blame(kerneltest.Failed, fmt.Sprintf("it differs on %s\nn=%d: %v", t.ISA, got.n, err))
			}
		}
	}
	return kerneltest.Result{Status: kerneltest.Passed}
}
