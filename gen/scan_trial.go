package gen

import (
	"go/types"
	"slices"
	"sync"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/scan"
	"github.com/lanes/lanes/gen/internal/source/depend"
	"github.com/lanes/lanes/gen/internal/source/directive"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/source/platform"
	"github.com/lanes/lanes/gen/internal/twin"
)

// maxTrialValues bounds the work of a scan for one lowering. What is larger is mostly scalar code, and is not listed.
const maxTrialValues = 15_000

// trial returns the compiler of a scan. It puts each function in a unit of its own, as if it were marked, for the first target.
func (s *session) trial(program *load.Program) scan.Compiler {
	sources := sync.Pool{New: func() any { return depend.Sources{} }} // each is for one goroutine at a time
	return func(fn *types.Func, typeArgs []types.Type, fast bool) scan.Assembled {
		declarations := sources.Get().(depend.Sources)
		defer sources.Put(declarations)
		pkg, decl := program.Package(fn.Pkg()), program.Syntax(fn)
		constraint := platform.Of(program.Fset().File(decl.Pos()).Name(), pkg.FileOf(decl.Pos()))
		u := &unit{
			view: view{session: s, program: program, pkg: pkg}, arches: twin.Arches(pipeline.Targets()),
			Unit: twin.NewUnit(pkg.Types, constraint, pipeline.Targets()[:1], nil), front: front.New(program, pkg.Types), maxValues: maxTrialValues,
		}
		u.analyzer = depend.New(program, pkg.Types, u.front, declarations)
		code, err := u.try(u.Add(&load.Mark{
			Compile: &directive.Compile{Pos: decl.Pos(), Decl: decl, Twin: fn.Name(), Fast: fast},
			Func:    fn, Instances: [][]types.Type{typeArgs}, Uses: pkg.Uses,
		}))
		if err != nil {
			return scan.Assembled{}
		}
		return code
	}
}

// try makes the decisions of lanes gen for f, and fails where that would refuse it.
func (u *unit) try(f *twin.Function) (code scan.Assembled, err error) {
	defer ir.Catch(&err)
	if len(u.Targets) == 0 {
		return code, nil
	}
	whole := u.request(f, f.Instances[0], u.Targets[0])
	if u.refusalOfWhole(f) == nil {
		return u.tryWhole(f, whole)
	}
	plan, err := u.plan(f)
	if err != nil {
		return code, err
	}
	for _, region := range plan.Regions {
		part := whole
		part.Region = &region.Region
		lowered, err := u.front.Lower(part)
		if err != nil {
			return code, err
		}
		code.Reports, code.Inlined = slices.Concat(code.Reports, region.Reports), slices.Concat(code.Inlined, lowered.Inlined)
	}
	return code, nil
}

func (u *unit) tryWhole(f *twin.Function, whole front.Request) (code scan.Assembled, err error) {
	lowered, err := u.front.Lower(whole)
	if err != nil || lowered.Func.Kernel != nil {
		return code, err
	}
	prepared, err := pipeline.Prepare(lowered.Func)
	if err != nil {
		return code, err
	}
	prediction, err := pipeline.Predict(prepared, u.Targets[0])
	if err != nil || !prediction.Gains {
		return code, err
	}
	return scan.Assembled{Reports: prediction.Reports, Inlined: lowered.Inlined}, u.vet(f, lowered)
}
