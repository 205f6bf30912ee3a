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
	if f.arch == "" {
		if len(s.results) > 0 {
			f.body.WriteString("return ")
		}
		f.line("%s\n}\n", s.sourceCall(s.params))
		return
	}
	d := &dispatch{file: f, signature: s, level: s.scope.fresh("level")}
	for range s.results {
		d.outs = append(d.outs, s.scope.fresh("out"))
	}
	f.line("%s := %s.Active()", d.level, f.asmABI())
	f.crossCheck(s, d.level)
	switch {
	case len(s.typeParams) == 0:
		f.line("%s", f.inlined(0, d.chooseLevel(fn.Instances[0])))
	case s.takesPlainNumbers():
		f.line("%s", d.chooseKinds())
	default: // a switch on types is made at run time, so inlining would copy every case
		f.switchOnInstance(s, func(instance *Instance) { f.line("%s", d.chooseLevel(instance)) })
		f.line("default:\n%s\n}", d.callSource())
	}
	if len(s.results) > 0 {
		f.line("return %s", join(s.results, nameOf))
	}
	f.line("}\n")
}

// dispatch writes the statements by which a twin chooses its code and sets its results.
type dispatch struct {
	*file
	*signature
	level string
	outs  []string // names for what the assembly returns
}

func (d *dispatch) chooseLevel(instance *Instance) string {
	text, fits := "", ""
	if len(d.hidden) > 0 {
		fits = " && " + d.fits
	}
	for _, v := range instance.on(d.arch) {
		text += fmt.Sprintf("if %s%s {\n%s\n} else ", d.canRun(v, d.level), fits, d.callAssembly(instance, v))
	}
	return text + "{\n" + d.callSource() + "\n}"
}

func (d *dispatch) callSource() string {
	if len(d.results) == 0 {
		return d.sourceCall(d.params)
	}
	return join(d.results, nameOf) + " = " + d.sourceCall(d.params)
}

// canRun returns the condition under which v may be called.
func (f *file) canRun(v *Variant, level string) string {
	condition := fmt.Sprintf("%s >= %s.%s", level, f.asmABI(), v.Target.Level)
	for _, extra := range v.Code.Needs.Names() {
		condition += fmt.Sprintf(" && %s.%s()", f.asmABI(), extra)
	}
	return condition
}

func (d *dispatch) callAssembly(instance *Instance, v *Variant) string {
	params := slices.Clone(d.params)
	for i, concrete := range front.Parameters(d.Signature(instance.TypeArgs)) {
		at := slices.IndexFunc(v.Args, func(arg front.Arg) bool { return passes(arg, i) })
		if !isTypeParam(params[i].typ) || at < 0 {
			continue
		}
		held := scalarTypes[v.Func.Body.Params[at].Type.Kind]
		if v.Args[at].Part != front.Scalar {
			held = d.typeName(concrete.Type())
		}
		value := held + "(" + params[i].name + ")"
		if !isPlainNumber(types.Unalias(params[i].typ).(*types.TypeParam)) { // taking an address keeps a variable out of registers
			value = d.reinterpret(params[i].name, held)
		}
		params[i] = variable{name: value, typeName: held, typ: concrete.Type()}
	}
	text := d.stubCall(v, params, d.results, "")
	if len(v.Returned) > 0 {
		text = strings.Join(d.outs[:len(v.Returned)], ", ") + " := " + text
	}
	for out, i := range v.Returned {
		result, value, kind := d.results[i], d.outs[out], v.Func.Body.Out[out].Type.Kind
		if isTypeParam(result.typ) || v.resultKind(out) != kind {
			value = d.reinterpret(value, result.typeName)
		} else if result.typeName != scalarTypes[kind] {
			value = result.typeName + "(" + value + ")"
		}
		text += "\n" + result.name + " = " + value
	}
	return text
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

func (f *file) global(v types.Object) string {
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
