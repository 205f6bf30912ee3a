package gen

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/selfcheck"
	"github.com/lanes/lanes/gen/internal/source/depend"
	"github.com/lanes/lanes/gen/internal/source/platform"
	"github.com/lanes/lanes/gen/internal/twin"
)

// lowerAll lowers the unit's functions in order, since that numbers their panics, and leaves the rest for start.
func (u *unit) lowerAll() {
	for _, err := range u.pkg.Errors {
		u.refuse(err)
	}
	if err := u.CheckScope(); err != nil {
		u.refuse(err)
	}
	u.front = front.New(u.program, u.pkg.Types)
	u.analyzer = depend.New(u.program, u.pkg.Types, u.front, u.declarations)
	if u.Standalone != nil {
		u.analyzer.Oldest = platform.OldestStandalone
	}
	u.Fset = u.program.Fset()
	for _, f := range u.Functions {
		first := f.Instances[0]
		var inlined []front.Inlining
		if !u.attempt(f, first, func() error { return u.divideIfNeeded(f) }) {
			continue
		}
		for _, instance := range f.Instances {
			if !u.attempt(f, instance, func() error { return u.lower(f, instance, &inlined) }) {
				break // the other instances would mostly say the same
			}
		}
		u.attempt(f, first, func() error {
			f.Assumes = u.analyzer.Analyze(f.Mark, inlined, u.builds(f))
			return u.recordSources(f)
		})
	}
	u.Sites = u.front.Sites()
}

// lower queues the compiling of an instance's variants. They share one lowering, unless it depends on the ISA.
func (u *unit) lower(f *twin.Function, instance *twin.Instance, inlined *[]front.Inlining) error {
	for rest := instance.Variants; len(rest) > 0; {
		lowered, err := u.front.Lower(u.request(f, instance, rest[0].Target))
		if err != nil {
			return err
		}
		*inlined = append(*inlined, lowered.Inlinings...)
		if instance.Region != nil {
			instance.Passed = u.passedBy(lowered)
		}
		variants := rest
		foreign := slices.IndexFunc(rest, func(v *twin.Variant) bool { return v.Target.Arch != rest[0].Target.Arch })
		switch {
		case lowered.UsesISA:
			variants = rest[:1]
		case lowered.UsesArch && foreign >= 0:
			variants = rest[:foreign]
		}
		rest = rest[len(variants):]
		for _, v := range variants {
			v.SourceLoops = u.sourceLoops(f, instance, lowered.Func)
		}
		u.queue(func() { u.attempt(f, instance, func() error { return u.prepare(f, instance, lowered, variants) }) })
	}
	if f.GPU && (f.Kernel || instance.Region.Parallel) {
		return u.lowerForGPU(f, instance, inlined)
	}
	return nil
}

func (u *unit) prepare(f *twin.Function, instance *twin.Instance, lowered *front.Lowered, variants []*twin.Variant) error {
	prepared, err := pipeline.Prepare(lowered.Func)
	if err != nil {
		return err
	}
	args := lowered.Args
	if f.GPU && prepared.Spread != nil { // the kernel takes its arguments from these
		if err := refuseHostAccess(prepared.Spread, args); err != nil {
			return err
		}
	} else {
		args = dropUnused(prepared, args)
	}
	checker := selfcheck.New(lowered, prepared, args, selfcheck.Default())
	for _, v := range variants {
		v.Func, v.Args, v.Returned, v.Link.Line = prepared, args, lowered.Returned, u.comment
		v.Params, v.Results, v.Lent = lowered.Params, lowered.Results, u.lentSizes(lowered, args)
		kept := prepared.HasFrame() || lowered.UsesLanes || pipeline.ChainsCarries(lowered.Func) || u.keepsAll()
		u.spawn(func() { u.attempt(f, instance, func() error { return assemble(v, kept, checker.Check) }) })
	}
	return nil
}

// assemble compiles each form of v. Code that gains nothing is idle, unless it is kept.
func assemble(v *twin.Variant, kept bool, check pipeline.Inspector) error {
	var portable *ir.Func
	inspect := func(t *target.Target, checkpoints []pass.Stage) error {
		portable = checkpoints[len(checkpoints)-1].Func
		return check(t, checkpoints)
	}
	if isLarge(v.Func) {
		compilingLarge.Lock()
		defer compilingLarge.Unlock()
	}
	return pipeline.CompileForms(v.Func, v.Target, v.Link, inspect, func(code *target.Code, reports []vectorize.Report) {
		v.Code, v.Reports, v.Idle = code, reports, !kept && !pipeline.Gains(portable, reports)
		if code.Needs != 0 {
			v.AddRicher(code)
		}
	})
}

// dropUnused removes the parameters that f never reads, since each costs a store in every call, and returns the arguments left.
func dropUnused(f *ir.Func, args []front.Arg) []front.Arg {
	uses, params := f.Uses(), f.Body.Params
	f.Body.Params = nil
	var kept []front.Arg
	for i, param := range params {
		if uses[param.ID] > 0 || args[i].Part == front.Frame {
			f.Body.Params, kept = append(f.Body.Params, param), append(kept, args[i])
		}
	}
	return slices.Clip(kept)
}

// comment returns the source line that stands above its instructions in the assembly. It has no position,
// so that code can move without changing the assembly.
func (u *unit) comment(pos token.Pos) string {
	if !pos.IsValid() {
		return ""
	}
	return fmt.Sprintf("%.100s", u.program.Line(pos))
}
