package fuzz

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"path"
	"regexp"
	"runtime/debug"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/outline"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/selfcheck"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/test/kerneltest"
	"github.com/lanes/lanes/gen/internal/test/scratch"
)

// blamePrefix starts the output of a failure whose pass is known.
const blamePrefix = "pass "

// Stages returns a Tester that puts kernels through the self-check for arch's targets, or for all if arch is "all".
// It builds nothing: one call lists the package once, and the rest happens in this process.
func Stages(arch string, effort selfcheck.Effort) Tester {
	return inModule(func(ctx context.Context, m *scratch.Module, files map[string]string, kernels map[string]*Kernel) (map[string]kerneltest.Result, error) {
		targets := slices.DeleteFunc(pipeline.Targets(), func(t *target.Target) bool { return t.Arch != arch && arch != "all" })
		if len(targets) == 0 {
			return nil, fmt.Errorf("no target for %s", arch)
		}
		if err := writePackage(m, files); err != nil {
			return nil, err
		}
		program, err := load.Packages(load.Config{Dir: m.Dir}, "./"+packageName)
		if err != nil {
			return nil, err
		}
		pkg := program.Roots[0]
		if len(pkg.Errors) > 0 {
			return nil, pkg.Errors[0]
		}
		results := map[string]kerneltest.Result{}
		for _, mark := range pkg.Marks {
			if ctx.Err() != nil {
				break
			}
			results[mark.Twin] = verdict(func() error {
				whole := front.Request{Func: mark.Func, Fast: mark.Fast}
				if kernels[mark.Twin].Kind == dividedKind || kernels[mark.Twin].Kind == parallelKind {
					return checkRegions(program, whole, targets, effort)
				}
				return check(front.New(program, pkg.Types), whole, targets, effort)
			})
		}
		return results, ctx.Err()
	})
}

// SelfCheck returns a Tester that only runs the lanes command. A kernel fails if the command's own check objects to it.
func SelfCheck() Tester {
	return inModule(func(ctx context.Context, m *scratch.Module, files map[string]string, kernels map[string]*Kernel) (map[string]kerneltest.Result, error) {
		if err := writePackage(m, files); err != nil {
			return nil, err
		}
		results := map[string]kerneltest.Result{}
		for twin := range kernels {
			results[twin] = kerneltest.Result{Status: kerneltest.Passed}
		}
		if _, err := m.Lanes("gen", "./"+packageName); err != nil {
			if !inKernel.MatchString(err.Error()) {
				return nil, err
			}
			for _, match := range objection.FindAllStringSubmatch(err.Error(), -1) {
				results["Kernel"+match[1]] = kerneltest.Result{Status: kerneltest.Failed, Output: match[0]}
			}
		}
		return results, ctx.Err()
	})
}

// These match any refusal of a kernel, and the self-check's.
var (
	inKernel  = regexp.MustCompile(`k(\d+n\d+)\.go:\d+:\d+: `)
	objection = regexp.MustCompile(inKernel.String() + `.*the self-check fails.*\n.*`)
)

func writePackage(m *scratch.Module, files map[string]string) error {
	for name, text := range files {
		if err := m.Write(path.Join(packageName, name), text); err != nil {
			return err
		}
	}
	return nil
}

func verdict(check func() error) (result kerneltest.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = kerneltest.Result{Status: kerneltest.Refused, Output: fmt.Sprintf("internal compiler error: %v\n%.3000s", cause, debug.Stack())}
		}
	}()
	err := check()
	switch d, differs := errors.AsType[*selfcheck.Difference](err); {
	case differs:
		return kerneltest.Result{Status: kerneltest.Failed, Output: fmt.Sprintf("%s%s: it differs on %s\n%v", blamePrefix, d.Pass, d.ISA, d)}
	case err != nil:
		return kerneltest.Result{Status: kerneltest.Refused, Output: err.Error()}
	}
	return kerneltest.Result{Status: kerneltest.Passed}
}

// checkRegions is check for each part that assembly runs of a function that Go runs.
func checkRegions(program *load.Program, request front.Request, targets []*target.Target, effort selfcheck.Effort) error {
	planner := outline.Planner{Source: program, Package: request.Func.Pkg(), Targets: targets, KeepsAll: true}
	plan, err := planner.Plan(outline.Function{Func: request.Func, Instances: [][]types.Type{nil}})
	if err != nil {
		return err
	}
	for _, r := range plan.Regions {
		request.Region = &r.Region
		if err := check(front.New(program, request.Func.Pkg()), request, targets, effort); err != nil {
			return err
		}
	}
	return nil
}

// check does what lanes gen does with a function, short of assembling it.
func check(compiler *front.Compiler, request front.Request, targets []*target.Target, effort selfcheck.Effort) (err error) {
	var lowered *front.Lowered
	var prepared *ir.Func
	var checker *selfcheck.Checker
	for i, t := range targets {
		if i == 0 || lowered.UsesISA || lowered.UsesArch && t.Arch != targets[i-1].Arch {
			request.ISA = t.ISA
			if lowered, err = compiler.Lower(request); err != nil {
				return err
			}
			if prepared, err = pipeline.Prepare(lowered.Func); err != nil {
				return err
			}
			checker = selfcheck.New(lowered, prepared, lowered.Args, effort)
		}
		link := target.Link{Symbol: "kernel", Panic: "raise", Yield: "yield"}
		err = pipeline.CompileForms(prepared, t, link, checker.Check, func(*target.Code, []vectorize.Report) {})
		if err != nil {
			return err
		}
	}
	return nil
}
