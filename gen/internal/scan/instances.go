package scan

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// instances holds the type arguments that the scanned packages give to each generic function, directly or through others.
type instances map[*types.Func][][]types.Type

// mostInstances bounds the instances of one function that are followed and tried.
const mostInstances = 8

type instanceFinder struct {
	instances
	program *load.Program
	queue   []front.Inlining // bodies that are yet to be read
}

// findInstances reads the bodies in the roots that may name something generic, unless no candidate is.
func findInstances(program *load.Program, candidates []*types.Func) instances {
	f := &instanceFinder{instances: instances{}, program: program}
	if !slices.ContainsFunc(candidates, isGeneric) {
		return f.instances
	}
	generic := genericNames(program)
	for _, pkg := range program.Roots {
		for _, file := range pkg.Files {
			f.read(file, pkg.Uses, pkg.Instances, func(t types.Type) types.Type { return t })
		}
		for _, fn := range pkg.Funcs {
			if !isGeneric(fn) && mentions(program.Syntax(fn).Body, generic) {
				f.queue = append(f.queue, front.Inlining{Func: fn})
			}
		}
	}
	for i := 0; i < len(f.queue); i++ {
		in := f.queue[i]
		if decl, ok := declOf(program, in.Func); ok {
			in.Decl = decl
			f.read(decl.Syntax.Body, decl.Info.Uses, decl.Info.Instances, front.New(program, in.Func.Pkg()).Substitution(in))
		}
	}
	return f.instances
}

// genericNames returns those of the roots' generic functions, and of their generic types that have methods.
func genericNames(program *load.Program) map[string]bool {
	names := map[string]bool{}
	for _, pkg := range program.Roots {
		for _, fn := range pkg.Funcs {
			if receiver := load.ReceiverType(fn); receiver != nil && isGeneric(fn) {
				names[receiver.Obj().Name()] = true
			} else if isGeneric(fn) {
				names[fn.Name()] = true
			}
		}
	}
	return names
}

// mentions spares most bodies their type check, whose results would fill the memory.
func mentions(body ast.Node, names map[string]bool) bool {
	for node := range ast.Preorder(body) {
		if name, ok := node.(*ast.Ident); ok && names[name.Name] {
			return true
		}
	}
	return false
}

func isGeneric(fn *types.Func) bool { return len(front.TypeParams(fn)) > 0 }

// read adds the instances that node mentions. One of a type is one of each of its methods.
func (f *instanceFinder) read(node ast.Node, uses map[*ast.Ident]types.Object, mentioned map[*ast.Ident]types.Instance, concrete func(types.Type) types.Type) {
	for node := range ast.Preorder(node) {
		name, _ := node.(*ast.Ident)
		instance, ok := mentioned[name]
		if !ok {
			continue
		}
		var args []types.Type
		for arg := range instance.TypeArgs.Types() {
			args = append(args, concrete(arg))
		}
		if fn, ok := uses[name].(*types.Func); ok {
			f.add(fn.Origin(), args)
		} else if named, ok := instance.Type.(*types.Named); ok {
			for method := range named.Origin().Methods() {
				f.add(method, args)
			}
		}
	}
}

func (f *instanceFinder) add(fn *types.Func, args []types.Type) {
	known := f.instances[fn]
	switch {
	case len(known) == mostInstances, len(args) != len(front.TypeParams(fn)):
	case slices.ContainsFunc(args, func(t types.Type) bool { return !canWrite(f.program, fn, t) }):
	case !slices.ContainsFunc(known, func(old []types.Type) bool { return slices.EqualFunc(old, args, types.Identical) }):
		f.instances[fn] = append(known, args)
		f.queue = append(f.queue, front.Inlining{Func: fn, TypeArgs: args})
	}
}

// typeArgs returns the instances of fn to try.
func (s *scanner) typeArgs(fn *types.Func) [][]types.Type {
	switch {
	case !isGeneric(fn):
		return [][]types.Type{nil}
	case len(s.instances[fn]) > 0:
		return s.instances[fn]
	}
	var all [][]types.Type
	for _, kind := range []types.BasicKind{types.Float32, types.Float64, types.Int32, types.Int, types.Uint8} {
		args := plausible(fn, nil, types.Typ[kind])
		if args != nil && !slices.ContainsFunc(all, func(old []types.Type) bool { return slices.EqualFunc(old, args, types.Identical) }) {
			all = append(all, args)
		}
	}
	return all
}

// plausible extends args to an instance that meets the constraints of fn, or returns nil. It prefers number, then a slice of it,
// then the first basic type that the constraint lists.
func plausible(fn *types.Func, args []types.Type, number types.Type) []types.Type {
	const mostParams = 4
	params := front.TypeParams(fn)
	if len(params) > mostParams {
		return nil
	}
	if len(args) == len(params) {
		if (&load.Mark{Func: fn}).Signature(args) == nil {
			return nil
		}
		return args
	}
	choices := []types.Type{number, types.NewSlice(number)}
	constraint, _ := params[len(args)].Constraint().Underlying().(*types.Interface)
	for _, basic := range types.Typ[types.Bool:types.UnsafePointer] {
		if constraint != nil && !types.Satisfies(number, constraint) && types.Satisfies(basic, constraint) {
			choices = append(choices, basic)
			break
		}
	}
	for _, choice := range choices {
		if whole := plausible(fn, append(slices.Clip(args), choice), number); whole != nil {
			return whole
		}
	}
	return nil
}
