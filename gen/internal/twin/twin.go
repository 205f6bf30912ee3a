package twin

import (
	"cmp"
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
	if fn.isCopied(f.arch) {
		f.copyOf(fn, false)
		f.line("%s// The source is the twin in other builds, so linters must not call it unused.", itself)
		f.openAs("_", s, s.params[s.receivers:], "")
		f.line("%s\n}\n", s.sourceCall(s.params))
		return
	}
	f.doc(s, "is "+fn.Func.Name()+", compiled to vector instructions where the CPU has them.")
	at := f.at(fn.Decl.Pos())
	f.body.WriteString(at)
	f.open(s, s.params[s.receivers:], declarations(s.results))
	if !fn.hasCode(f.arch) {
		f.body.WriteString(at)
		if len(s.results) > 0 {
			f.body.WriteString("return ")
		}
		f.line("%s\n}%s\n", s.sourceCall(s.params), anywhere)
		return
	}
	d := &dispatch{file: f, signature: s, level: s.scope.fresh("level"), here: at}
	d.otherwise = s.sourceCall(s.params)
	if len(s.results) > 0 {
		d.otherwise = join(s.results, nameOf) + " = " + d.otherwise
	}
	f.line("%s%s := %s.Active()", anywhere, d.level, f.asmABI())
	f.crossCheck(s, d.level)
	if len(s.typeParams) == 0 {
		f.line("%s", f.inlined(0, d.choose()))
	} else {
		f.line("%s", d.choose())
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
	level     string
	outs      []string // names for what the assembly returns
	here      string   // the marker of the source's line
	otherwise string   // the statement that runs in place of assembly, if any
}

func (d *dispatch) choose() string {
	switch {
	case len(d.typeParams) == 0:
		return d.chooseLevel(d.Instances[0])
	case d.takesPlainNumbers():
		return d.chooseKinds()
	}
	// A switch on types is made at run time, so inlining would copy every case.
	return d.switchOnInstance(d.signature, d.chooseLevel) + fmt.Sprintf("default:\n%s\n}", d.callSource())
}

func (d *dispatch) chooseLevel(instance *Instance) string {
	text := ""
	for _, v := range instance.on(d.arch) {
		text += fmt.Sprintf("if %s {\n%s\n} else ", d.mayCall(v), d.callAssembly(v))
	}
	if d.otherwise == "" {
		return strings.TrimSuffix(text, " else ")
	}
	return text + "{\n" + d.callSource() + "\n}"
}

// mayCall is canRun for a twin, whose hidden fields must also be as they were.
func (d *dispatch) mayCall(v *Variant) string {
	if len(d.hidden) > 0 {
		return d.canRun(v, d.level) + " && " + d.fits
	}
	return d.canRun(v, d.level)
}

func (d *dispatch) callSource() string { return d.here + d.otherwise + anywhere }

// canRun returns the condition under which v may be called.
func (f *file) canRun(v *Variant, level string) string {
	condition := fmt.Sprintf("%s >= %s.%s", level, f.asmABI(), v.Target.Level)
	if v.Code.Needs != 0 {
		condition += fmt.Sprintf(" && %s.Has(%[1]s.%s)", f.asmABI(), strings.Join(v.Code.Needs.Names(), "|"+f.asmABI()+"."))
	}
	return condition
}

func (d *dispatch) callAssembly(v *Variant) string {
	params := slices.Clone(d.params)
	for i, concrete := range v.Params {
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
	for len(d.outs) < len(v.Returned) {
		d.outs = append(d.outs, d.signature.scope.fresh(fmt.Sprint("out", len(d.outs))))
	}
	if len(v.Returned) > 0 {
		text = strings.Join(d.outs[:len(v.Returned)], ", ") + " := " + text
	}
	text = d.here + text + anywhere
	for i, result := range d.results {
		if first := slices.Index(v.Returned, i); first >= 0 {
			text += "\n" + result.name + " = " + d.returned(v, result, first)
		} else if result.kept != "" && slices.Contains(v.Args, front.Arg{Part: front.ResultAddress, Index: i}) {
			text = fmt.Sprintf("var %s %s\n%s\n%s = %[1]s", result.kept, result.typeName, text, result.name)
		}
	}
	return text
}

// returned writes a result, which starts at the first of v's.
func (d *dispatch) returned(v *Variant, result variable, first int) string {
	index, kind := v.Returned[first], v.Func.Body.Out[first].Type.Kind
	outs := slices.Clone(d.outs[first:len(v.Returned)])
	if end := slices.IndexFunc(v.Returned[first:], func(i int) bool { return i != index }); end >= 0 {
		outs = outs[:end]
	}
	_, isSlice := v.Results[index].Type().Underlying().(*types.Slice)
	switch {
	case kind == ir.Ptr:
		d.usesHeader = true
		numbers := slices.Concat(outs[2:], []string{"0", "0"})[:2]
		return d.reinterpret(fmt.Sprintf("%s{%s.Add(%s, %s), %s, %s}", d.header, d.unsafe(), outs[0], outs[1], numbers[0], numbers[1]), result.typeName)
	case isSlice:
		return result.name + "[:" + outs[0] + "]"
	case isTypeParam(result.typ) || v.resultKind(first) != kind:
		return d.reinterpret(outs[0], result.typeName)
	case result.typeName != scalarTypes[kind]:
		return result.typeName + "(" + outs[0] + ")"
	}
	return outs[0]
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
		if isMoved(arg) {
			arg = arg.Owner()
		}
		switch {
		case arg.Global != nil:
			args = append(args, f.part(arg.Part, variable{name: f.global(arg.Global)}, kind, box))
		case arg.Part == front.Frame && v.isParallel(): // its entry adds the frame and the roots
		case arg.Part == front.Frame:
			args = append(args, box+".Frame()")
		case arg.Part == front.ResultAddress:
			args = append(args, f.pointer("&"+cmp.Or(results[arg.Index].kept, results[arg.Index].name)))
		default:
			args = append(args, f.part(arg.Part, params[arg.Index], kind, box))
		}
	}
	if !v.isParallel() {
		args = append(args, slices.Repeat([]string{"nil"}, v.Code.Roots)...)
	}
	if f.onDevice != "" {
		return v.deviceEntry() + "(" + strings.Join(append([]string{f.onDevice}, args...), ", ") + ")"
	}
	return v.entry() + "(" + strings.Join(args, ", ") + ")"
}

func (f *file) pointer(expr string) string { return f.unsafe() + ".Pointer(" + expr + ")" }

func (f *file) global(v types.Object) string {
	if v.Parent() != v.Pkg().Scope() {
		return cmp.Or(f.renamed[v.Name()], v.Name())
	}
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
