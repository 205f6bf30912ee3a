package twin

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/source/depend"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// The Go compiler lets no package mention the unexported fields of another. Where the code reaches such fields from
// its arguments, they are checked by reflection when the program starts, and the twin runs its source if they differ.

// hiddenRoot is a parameter, result or package variable with such fields.
type hiddenRoot struct {
	typ    types.Type
	global *types.Var
	parts  []hiddenPart
}

// hiddenPart is an abi.Part.
type hiddenPart struct {
	path         []string
	typ          types.Type
	offset, size int64
}

func (u *Unit) hiddenRoots(fn *Function) []hiddenRoot {
	var roots []hiddenRoot
	add := func(t types.Type, global *types.Var) {
		if slices.ContainsFunc(roots, func(root hiddenRoot) bool { return root.global == global && types.Identical(root.typ, t) }) {
			return
		}
		search := hiddenSearch{Names: u.visible(), set: fn.Assumes}
		search.within(t, nil, false)
		if len(search.parts) > 0 {
			roots = append(roots, hiddenRoot{t, global, search.parts})
		}
	}
	for _, instance := range fn.Instances {
		for _, t := range fn.passed(instance) {
			add(t, nil)
		}
		var args []front.Arg
		if instance.GPU != nil {
			args = slices.Clone(instance.GPU.Args)
		}
		for _, v := range instance.Variants {
			args = append(args, v.Args...)
		}
		for _, arg := range args {
			if arg.Global != nil && arg.Global.Kind() == types.PackageVar {
				add(arg.Global.Type(), arg.Global)
			}
		}
	}
	return roots
}

// passed returns the types of an instance's parameters and results.
func (f *Function) passed(instance *Instance) []types.Type {
	if instance.Region != nil {
		return withoutLocalTypes(instance.Passed)
	}
	signature := f.Signature(instance.TypeArgs)
	var all []types.Type
	for _, v := range slices.AppendSeq(front.Parameters(signature), signature.Results().Variables()) {
		all = append(all, v.Type())
	}
	return all
}

type hiddenSearch struct {
	depend.Names
	set   *depend.Set
	open  []*depend.Layout // the types on the present path, which a recursive type comes back to
	parts []hiddenPart
}

// within adds the parts of t that the code uses and that lie at or behind a hidden field.
func (s *hiddenSearch) within(t types.Type, path []string, hidden bool) {
	layout := s.set.Layout(t)
	if layout == nil || layout.Floating || slices.Contains(s.open, layout) {
		return
	}
	s.open = append(s.open, layout)
	switch u := t.Underlying().(type) {
	case *types.Struct:
		fields := slices.Collect(u.Fields())
		for _, i := range layout.Fields {
			s.step(fields[i].Type(), slices.Concat(path, []string{fields[i].Name()}), offsetOf(u, i), hidden || !s.CanSelect(fields[i]))
		}
	case *types.Pointer, *types.Slice, *types.Array:
		s.step(elemOf(u), slices.Concat(path, []string{"*"}), 0, hidden)
	}
	s.open = s.open[:len(s.open)-1]
}

func (s *hiddenSearch) step(t types.Type, path []string, offset int64, hidden bool) {
	if hidden && !depend.IsOpaque(t) {
		part := hiddenPart{path: path, typ: t, offset: offset}
		if layout := s.set.Layout(t); layout == nil || layout.Sized || reflectKind(t) == "Array" {
			part.size = load.Sizes.Sizeof(t)
		}
		s.parts = append(s.parts, part)
	}
	s.within(t, path, hidden)
}

// offsetOf looks at no later field, since the type of one may be unknown.
func offsetOf(s *types.Struct, i int) int64 {
	return load.Sizes.Offsetsof(slices.Collect(s.Fields())[:i+1])[i]
}

func elemOf(t types.Type) types.Type { return t.(interface{ Elem() types.Type }).Elem() }

// reflectKind returns the name of t's constant in package reflect.
func reflectKind(t types.Type) string {
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		return "Pointer"
	case *types.Slice:
		return "Slice"
	case *types.Array:
		return "Array"
	case *types.Basic:
		if u.Kind() == types.UnsafePointer {
			return "UnsafePointer"
		}
		name := types.Typ[u.Kind()].Name()
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return "Struct"
}

func (f *file) declareFits(fn *Function) {
	var tests []string
	for _, root := range fn.hidden {
		var pointer string
		if root.global != nil {
			pointer = "&" + f.global(root.global)
		} else {
			pointer = "(*" + f.typeName(root.typ) + ")(nil)"
		}
		parts := join(root.parts, func(p hiddenPart) string {
			return fmt.Sprintf("\n%s.Part{Path: []string{%s}, Kind: %s.%s, Offset: %d, Size: %d}",
				f.asmABI(), join(p.path, strconv.Quote), f.use("reflect", "reflect"), reflectKind(p.typ), p.offset, p.size)
		})
		tests = append(tests, fmt.Sprintf("%s.Fits(%s, %s,\n)", f.asmABI(), pointer, parts))
	}
	if len(tests) > 0 {
		f.line("var %s = %s\n", fn.fits, strings.Join(tests, " && "))
	}
}

// ifFits returns the text around a kernel's code that takes it away if its hidden fields have changed.
func (f *file) ifFits(fn *Function) (before, after string) {
	if len(fn.hidden) == 0 {
		return "", ""
	}
	return fmt.Sprintf("%s.If(%s, ", f.asmABI(), fn.fits), ")"
}
