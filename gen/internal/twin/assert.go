package twin

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lanes/lanes/gen/internal/source/depend"
)

// asserter writes statements that compile only while what the code assumes is so.
// They stand in a function named _, which the Go compiler checks and then drops.
type asserter struct {
	*file
	depend.Names
	// places holds an addressable expression for each type. One that has no name here is reached
	// through a variable, a field, an element or a call.
	places  typeutil.Map
	written map[string]bool
	locals  int

	subject, announced string
}

// assertions ends the file, since its line directives hold for all that follows.
func (f *file) assertions(functions []*Function) {
	a := &asserter{file: f, Names: f.visible(), written: map[string]bool{}}
	f.line("\n// An error below means that the source has changed since it was compiled: run go generate.")
	f.line("// If build tags cause it, give the marked function's file a build constraint.\nfunc _() {")
	for _, fn := range functions {
		a.signatures(fn)
		for _, object := range fn.Assumes.Objects {
			a.object(object)
		}
		a.layouts(fn)
		for _, s := range fn.Assumes.Selections {
			a.selection(s)
		}
	}
	f.line("}")
}

// about names what the next statements assert.
func (a *asserter) about(object types.Object) {
	a.subject = object.Name()
	if object.Pkg() != nil && object.Pkg() != a.Package {
		a.subject = object.Pkg().Name() + "." + a.subject
	}
}

// state writes a statement, once. Whatever the compiler has to say about it, its line starts with the advice.
func (a *asserter) state(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if a.written[text] {
		return
	}
	if a.announced != a.subject {
		a.line("//line %s has changed, so run go generate:1", a.subject)
	}
	a.written[text], a.announced = true, a.subject
	a.line("%s", text)
}

// once reports whether a group of statements that declares names is yet to be written.
func (a *asserter) once(key ...any) bool {
	text := fmt.Sprintln(key...)
	seen := a.written[text]
	a.written[text] = true
	return !seen
}

func (a *asserter) local() string {
	a.locals++
	return a.scope.fresh(fmt.Sprint("lanes", a.locals))
}

func (a *asserter) spell(t types.Type) string { return a.Spell(t, a.qualifier) }

func (a *asserter) object(object types.Object) {
	a.about(object)
	switch object := object.(type) {
	case *types.Builtin:
		if !a.names[object.Name()] { // a test file may declare it
			a.state("const _ = %s(0, 0)", object.Name())
		}
	case *types.TypeName:
		a.state("var _ *%s = (*%s)(nil)", a.spell(object.Type()), a.global(object))
	case *types.Var:
		a.hasType(a.global(object), object.Type())
	case *types.Const:
		a.constant(object)
	}
}

// constant asserts the value, since a literal map may not repeat a key, and the type that a variable would get from it.
func (a *asserter) constant(c *types.Const) {
	name := a.global(c)
	if !a.once("const", name) {
		return
	}
	small, v := name, a.local()
	if c.Type().Underlying().(*types.Basic).Info()&types.IsNumeric != 0 {
		small += " * 0" // an untyped one may not fit its default type
	}
	a.state("const _ = %s", name)
	a.state("_ = map[bool]int{false: 0, %s == %s: 0}", name, exactLiteral(c.Val()))
	a.state("%s := %s", v, small)
	a.hasType(v, types.Default(c.Type()))
}

// exactLiteral writes v without rounding.
func exactLiteral(v constant.Value) string {
	switch v.Kind() {
	case constant.Complex:
		return fmt.Sprintf("(%s) + (%s)*1i", exactLiteral(constant.Real(v)), exactLiteral(constant.Imag(v)))
	case constant.Float:
		x, _ := constant.Float64Val(v)
		short := strconv.FormatFloat(x, 'g', -1, 64)
		if constant.Compare(constant.MakeFromLiteral(short, token.FLOAT, 0), token.EQL, v) {
			return short
		}
		if numerator, denominator, ok := strings.Cut(v.ExactString(), "/"); ok {
			return numerator + ".0/" + denominator + ".0"
		}
		if !strings.Contains(v.ExactString(), "p") {
			return v.ExactString() + ".0" // too long for an integer constant, perhaps
		}
	}
	return v.ExactString()
}

// signatures asserts those of the marked function and of what it inlines from other packages, for one instance each.
func (a *asserter) signatures(fn *Function) {
	for _, call := range fn.Assumes.Calls {
		if call.Func != fn.Func && call.Func.Pkg() == a.Package || call.Standard {
			continue
		}
		if !a.canCall(call) || !a.CanSpell(call.Params...) || !a.CanSpell(call.Results...) || !a.once("func", call.Func.FullName()) {
			continue
		}
		params := make([]string, len(call.Params))
		for i, t := range call.Params {
			params[i] = a.spell(t)
		}
		if last := len(params) - 1; call.Func.Signature().Variadic() {
			params[last] = "..." + strings.TrimPrefix(params[last], "[]")
		}
		var operand string
		if call.Func.Signature().Recv() != nil {
			operand = "(" + params[0] + ")"
		}
		a.about(call.Func)
		a.state("var _ func(%s) (%s) = %s", strings.Join(params, ", "), join(call.Results, a.spell), a.callee(call, operand))
	}
}

func (a *asserter) canCall(call depend.Call) bool {
	if call.Func.Signature().Recv() != nil {
		return a.CanSelect(call.Func) && a.CanSpell(ownTypeArgs(call)...)
	}
	return a.CanName(call.Func) && a.CanSpell(call.TypeArgs...)
}

// callee names a function, or a method of operand.
func (a *asserter) callee(call depend.Call, operand string) string {
	typeArgs := brackets(join(ownTypeArgs(call), a.spell))
	if operand != "" {
		return operand + "." + call.Func.Name() + typeArgs
	}
	return a.global(call.Func) + typeArgs
}

func ownTypeArgs(call depend.Call) []types.Type {
	return call.TypeArgs[call.Func.Signature().RecvTypeParams().Len():]
}
