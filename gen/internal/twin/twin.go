package twin

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
)

// twin writes the twin of a plain function.
func (f *file) twin(fn *Function) {
	s := f.signature(fn)
	f.doc(s, "is "+fn.Func.Name()+", compiled to vector instructions where the CPU has them.")
	f.open(s, s.params[s.receivers:], declarations(s.results))
	if f.arch != "" {
		level := s.scope.fresh("level")
		outs := make([]string, len(s.results))
		for i := range outs {
			outs[i] = s.scope.fresh("out")
		}
		dispatch := func(instance *Instance) {
			for _, v := range instance.on(f.arch) {
				f.line("if %s {", f.canRun(v, level))
				f.callAndReturn(s, instance, v, outs)
				f.line("}")
			}
		}
		f.line("%s := %s.Active()", level, f.asmABI())
		f.crossCheck(s, level)
		if len(s.typeParams) == 0 {
			dispatch(fn.Instances[0])
		} else {
			f.switchOnKinds(s, dispatch)
			f.line("}")
		}
	}
	if len(s.results) > 0 {
		f.body.WriteString("return ")
	}
	f.line("%s\n}\n", s.sourceCall(s.params))
}

// canRun returns the condition under which v may be called.
func (f *file) canRun(v *Variant, level string) string {
	condition := fmt.Sprintf("%s >= %s.%s", level, f.asmABI(), v.Target.Level)
	if v.Code.NeedsDots {
		condition += " && " + f.asmABI() + ".ByteDots()"
	}
	return condition
}

func (f *file) callAndReturn(s *signature, instance *Instance, v *Variant, outs []string) {
	params := slices.Clone(s.params)
	for i, concrete := range front.Parameters(s.Signature(instance.TypeArgs)) {
		if isTypeParam(params[i].typ) && slices.ContainsFunc(v.Args, func(arg front.Arg) bool { return passes(arg, i) }) {
			params[i] = variable{name: f.reinterpret(params[i].name, f.typeName(concrete.Type())), typ: concrete.Type()}
		}
	}
	call := f.stubCall(v, params, s.results, "")
	if len(v.Returned) > 0 {
		call = strings.Join(outs[:len(v.Returned)], ", ") + " := " + call
	}
	results := slices.Clone(s.results)
	for out, i := range v.Returned {
		switch result := &results[i]; {
		case isTypeParam(result.typ) || v.resultKind(out) != v.Func.Body.Out[out].Type.Kind:
			result.name = f.reinterpret(outs[out], result.typeName)
		case result.typeName == scalarTypes[v.Func.Body.Out[out].Type.Kind]:
			result.name = outs[out]
		default:
			result.name = result.typeName + "(" + outs[out] + ")"
		}
	}
	f.line("%s\nreturn %s", call, join(results, nameOf))
}

// passes reports whether arg is the value, or a part of the value, of the parameter at index.
func passes(arg front.Arg, index int) bool {
	return arg.Global == nil && arg.Index == index && arg.Part != front.ResultAddress && arg.Part != front.Address
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// reinterpret reads a variable as a type that, in this instance, has the same layout.
func (f *file) reinterpret(name, typeName string) string {
	return fmt.Sprintf("*(*%s)(%s.Pointer(&%s))", typeName, f.unsafe(), name)
}

// stubCall calls the assembly. For a kernel, box names the *abi.Box.
func (f *file) stubCall(v *Variant, params, results []variable, box string) string {
	var args []string
	for i, arg := range v.Args {
		kind := v.Func.Body.Params[i].Type.Kind
		switch {
		case arg.Global != nil:
			args = append(args, f.part(arg.Part, variable{name: f.global(arg.Global)}, kind, box))
		case arg.Part == front.Frame:
			args = append(args, box+".Frame()")
		case arg.Part == front.ResultAddress:
			args = append(args, f.pointer("&"+results[arg.Index].name))
		default:
			args = append(args, f.part(arg.Part, params[arg.Index], kind, box))
		}
	}
	args = append(args, slices.Repeat([]string{"nil"}, v.Code.Roots)...)
	return v.Link.Symbol + "(" + strings.Join(args, ", ") + ")"
}

func (f *file) pointer(expr string) string { return f.unsafe() + ".Pointer(" + expr + ")" }

func (f *file) global(v *types.Var) string {
	return strings.TrimPrefix(f.qualifier(v.Pkg())+"."+v.Name(), ".")
}

func (f *file) part(part front.Part, x variable, kind ir.Kind, box string) string {
	switch part {
	case front.Pointer:
		return f.pointer(x.name)
	case front.Address:
		return f.pointer("&" + x.name)
	case front.Len:
		return "len(" + x.name + ")"
	case front.Cap:
		return "cap(" + x.name + ")"
	case front.SpecValue:
		return fmt.Sprintf("%s(%s.Spec(%s, %s))", scalarTypes[kind], f.esimdABI(), box, x.name)
	case front.Data:
		if _, isSlice := x.typ.Underlying().(*types.Slice); isSlice {
			return f.pointer(f.unsafe() + ".SliceData(" + x.name + ")")
		}
		return f.pointer(f.unsafe() + ".StringData(string(" + x.name + "))")
	}
	if x.typeName == scalarTypes[kind] {
		return x.name
	}
	return scalarTypes[kind] + "(" + x.name + ")"
}
