// Package ptx compiles a work-item kernel for NVIDIA GPUs. Each item is a thread, and each lane of a vector a register.
//
// Most of the work is done on IR, where the interpreter can test it. What is left for the printer is about one
// instruction for each operation. The driver's compiler allocates registers, schedules and unrolls.
package ptx

import (
	"go/token"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pass/hoistchecks"
	"github.com/lanes/lanes/gen/internal/pass/itemloops"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Param is what Go's types tell of a pointer parameter.
type Param struct {
	Align int
	// Bytes is the size of the variable that it is the address of, and 0 for a slice or a pointer that may be nil.
	Bytes int
}

// Kernel is one compiled kernel.
type Kernel struct {
	Text        string    // a module with the one entry gpuframe.Entry
	SharedBytes int       // of shared memory, ahead of the dynamic segment
	Passed      []Passing // for each parameter
	Tiles       ir.Tiles
}

// Compile turns a kernel from the front end into PTX. Params describes each of its parameters, and line returns
// the comment for a source position, or "". A refusal is an *ir.Error.
func Compile(f *ir.Func, params []Param, line func(token.Pos) string) (_ *Kernel, err error) {
	defer ir.Catch(&err)
	f, err = pass.Apply(f, passes(params))
	if err != nil {
		return nil, err
	}
	kernel := printKernel(f, params, line)
	kernel.Tiles = f.Kernel.Tiles
	return kernel, nil
}

// passes leave only operations that the printer takes.
func passes(params []Param) []pass.Pass {
	return []pass.Pass{
		pass.New("simplify", simplify.Run),
		pass.New("storable", simplify.RefuseUnstorable),
		pass.New("portable", refuseUnportable),
		pass.New("unrollfixed", unrollFixedLoops),
		pass.New("hoistchecks", hoistchecks.Run),
		pass.New("unrollinner", unrollInnerLoops),
		pass.New("dropchecks", dropImpliedChecks),
		pass.New("raisechecks", raiseChecks),
		pass.New("mergeloads", mergeLoads),
		pass.New("groups", lowerGroups),
		pass.New("strength", func(f *ir.Func) *ir.Func { return simplify.ReduceStrength(f, target.Traits{}) }),
		pass.New("scalarize", func(f *ir.Func) *ir.Func { return scalarize(f, params) }),
		pass.New("narrow", narrow),
		pass.New("expand", expand),
	}
}

func refuseUnportable(f *ir.Func) *ir.Func {
	if err := itemloops.Verify(f); err != nil {
		panic(err)
	}
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.Load && v.Type.Kind == ir.Ptr {
			panic(ir.Errorf(v.Pos, "a GPU cannot follow a slice, string or pointer that is held in a struct, "+
				"a slice or a package variable: make it a parameter of its own, and flatten nested slices"))
		}
	})
	return f
}

// rewrite copies f through visit, which returns what stands for an operation, or nil to keep it.
// It applies no algebraic rules, which could undo the rewriting.
func rewrite(f *ir.Func, visit func(c *ir.Copier, old *ir.Value) *ir.Value) *ir.Func {
	c := ir.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if v := visit(c, old); v != nil {
			c.Set(old, v)
		} else {
			c.Copy(old)
		}
	}
	return ir.Prune(c.Run(f))
}

var (
	i32 = ir.I32.Scalar()
	i64 = ir.I64.Scalar()
	ptr = ir.Ptr.Scalar()
)

func values(v ...*ir.Value) []*ir.Value { return v }

// choose is an If with one result.
func choose(b *ir.Builder, cond *ir.Value, then, otherwise func() *ir.Value) *ir.Value {
	return b.If(cond, func() []*ir.Value { return values(then()) }, func() []*ir.Value { return values(otherwise()) })[0]
}

// when is an If with one branch and no result.
func when(b *ir.Builder, cond *ir.Value, then func()) {
	b.If(cond, func() []*ir.Value {
		then()
		return nil
	}, nil)
}
