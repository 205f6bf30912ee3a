package gen

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"

	"github.com/lanes/lanes/gen/internal/backend/ptx"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/twin"
	"github.com/lanes/lanes/internal/isa"
)

// lowerForGPU queues the compiling of an instance to PTX.
func (u *unit) lowerForGPU(f *twin.Function, instance *twin.Instance, inlined *[]front.Inlining) error {
	request := u.request(f, instance, &target.Target{ISA: isa.PureGo.String()})
	lowered, err := u.front.Lower(request)
	if err != nil {
		return err
	}
	*inlined = append(*inlined, lowered.Inlinings...)
	u.queue(func() { u.attempt(f, instance, func() error { return u.compileForGPU(f, instance, lowered) }) })
	return nil
}

func (u *unit) compileForGPU(f *twin.Function, instance *twin.Instance, lowered *front.Lowered) error {
	variables, pointees := make([]*types.Var, len(lowered.Args)), make([]types.Type, len(lowered.Args))
	params, sizes := make([]ptx.Param, len(lowered.Args)), make([]int64, len(lowered.Args))
	for i, arg := range lowered.Args {
		if arg.Part == front.Frame || arg.Part == front.ResultAddress {
			continue
		}
		variables[i] = arg.Global
		if arg.Global == nil {
			variables[i] = lowered.Params[arg.Index]
		}
		pointees[i] = pointee(arg.Part, u.front.Substitution(lowered.Inlinings[0])(variables[i].Type()))
		if pointees[i] == nil {
			continue
		}
		params[i].Align, sizes[i] = int(load.Sizes.Alignof(pointees[i])), load.Sizes.Sizeof(pointees[i])
		if arg.Part == front.Address {
			params[i].Bytes = int(sizes[i])
		}
	}
	code := &twin.GPUCode{Args: lowered.Args, Sizes: sizes}
	var err error
	if f.Kernel {
		code.Needs = *lowered.Func.Kernel
		code.Kernel, err = ptx.Compile(lowered.Func, params, u.comment)
	} else {
		code.Kernel, code.Mapping, err = u.compileLoopForGPU(lowered.Func, params)
	}
	if err != nil {
		return err
	}
	for i, how := range code.Passed[:len(pointees)] {
		if how == ptx.Written && holdsPointers(pointees[i]) {
			return ir.Errorf(variables[i].Pos(), "a GPU kernel cannot write to %s, which also holds pointers, "+
				"since the collector must see every store of one: keep what it writes in a slice of its own", variables[i].Name())
		}
	}
	code.Needs.Tiles, instance.GPU = code.Tiles, code
	return nil
}

// pointee returns what a part of a variable of type t points to, or nil.
func pointee(part front.Part, t types.Type) types.Type {
	switch part {
	case front.Address:
		return t
	case front.Pointer, front.Data:
		if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
			return container.Elem()
		}
		return types.Typ[types.Byte]
	}
	return nil
}

func holdsPointers(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsBoolean|types.IsNumeric) == 0
	case *types.Array:
		return t.Len() > 0 && holdsPointers(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return holdsPointers(field.Type()) })
	}
	return true
}
