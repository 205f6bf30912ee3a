package gen

import (
	"errors"
	"go/types"
	"os"
	"slices"

	"github.com/lanes/lanes/gen/internal/source/load"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/outline"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/twin"
)

// keepsAll reports whether assembly that gains nothing is kept. That lets tests reach scalar code.
func (o Options) keepsAll() bool { return o.scalarToo || os.Getenv("LANES_ASSEMBLE") == "all" }

func (u *unit) request(f *twin.Function, instance *twin.Instance, t *target.Target) front.Request {
	r := front.Request{Func: f.Func, TypeArgs: instance.TypeArgs, Fast: f.Fast, ISA: t.ISA, MaxValues: u.maxValues}
	if instance.Region != nil {
		r.Region = &instance.Region.Region
	}
	return r
}

// divideIfNeeded gives f an outline if it cannot be compiled whole.
func (u *unit) divideIfNeeded(f *twin.Function) error {
	refusal := u.refusalOfWhole(f)
	if refusal == nil {
		return refuseIdleGPU(f)
	}
	plan, err := u.plan(f)
	if err != nil {
		return err
	}
	text, err := u.program.Text(f.Pos)
	if err != nil {
		return err
	}
	u.Divide(f, plan, text)
	f.Outline.Refusal = refusal
	if f.GPU {
		return u.findElements(f)
	}
	return nil
}

// plan finds the regions of f.
func (u *unit) plan(f *twin.Function) (*outline.Plan, error) {
	planner := outline.Planner{
		Source: u.program, Package: u.pkg.Types, Targets: u.Targets, MaxValues: u.maxValues, HasMarks: len(u.pkg.Loops) > 0, KeepsAll: u.keepsAll(),
		Vet:     func(lowered *front.Lowered) error { return u.vet(f, lowered) },
		HasTwin: func(callee *types.Func) bool { return u.program.IsTwin(callee) || u.TwinFor(f, callee) != nil },
	}
	return planner.Plan(outline.Function{Func: f.Func, Instances: f.Mark.Instances, Fast: f.Fast})
}

// refusalOfWhole returns what only Go can run in f, or nil. Any other fault is left for the lowering that counts.
func (u *unit) refusalOfWhole(f *twin.Function) *ir.Error {
	if f.Kernel || len(u.Targets) == 0 {
		return nil
	}
	trial := front.New(u.program, u.pkg.Types) // its panics are not the unit's
	for _, instance := range f.Instances {
		lowered, err := trial.Lower(u.request(f, instance, u.Targets[0]))
		if err == nil {
			err = pipeline.CheckStorable(lowered.Func)
		}
		if refusal, ok := errors.AsType[*ir.Error](err); ok && !refusal.Final {
			return refusal
		}
	}
	return nil
}

// vet refuses a region that would be wrong in some build.
func (u *unit) vet(f *twin.Function, lowered *front.Lowered) (err error) {
	defer ir.Catch(&err)
	if conflict := u.analyzer.Analyze(f.Mark, lowered.Inlinings, u.builds(f)).Conflict; conflict != nil {
		return ir.Errorf(f.Decl.Name.Pos(), "%s depends on the platform or on build tags: declare it once, "+
			"or give this file a build constraint that leaves one declaration", conflict.Name)
	}
	return nil
}

// passedBy returns the types of all the variables that a region is given or returns.
func (u *unit) passedBy(lowered *front.Lowered) (all []types.Type) {
	region := lowered.Inlinings[0]
	for _, v := range slices.Concat(lowered.Params, lowered.Results, region.Region.Shared) {
		all = append(all, u.front.Substitution(region)(v.Type()))
	}
	return all
}

// lentSizes returns, for a parallel loop, the size of each argument that is the address of a variable which nothing else reaches.
func (u *unit) lentSizes(lowered *front.Lowered, args []front.Arg) []int64 {
	if lowered.Func.Spread == nil {
		return nil
	}
	root, sizes := lowered.Inlinings[0], make([]int64, len(args))
	for i, arg := range args {
		switch {
		case arg.Part == front.Address && arg.Global == nil:
			sizes[i] = load.Sizes.Sizeof(lowered.Params[arg.Index].Type())
		case arg.Part == front.Address && slices.Contains(root.Region.Lent, arg.Global):
			sizes[i] = load.Sizes.Sizeof(u.front.Substitution(root)(arg.Global.Type()))
		}
	}
	return sizes
}
