package twin

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/source/depend"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// layouts asserts those of the types that an expression can reach. Each may lead to more.
// Go can hand the code no value of the others, except through hidden fields.
func (a *asserter) layouts(fn *Function) {
	a.roots(fn)
	layouts, calls := slices.Clone(fn.Assumes.Layouts), slices.Clone(fn.Assumes.Calls)
	for left := -1; left != len(layouts)+len(calls); {
		left = len(layouts) + len(calls)
		layouts = without(layouts, a.layout)
		calls = without(calls, a.results)
	}
}

// without calls done once on each item, and returns those for which it fails.
func without[T any](items []T, done func(T) bool) (rest []T) {
	for _, item := range items {
		if !done(item) {
			rest = append(rest, item)
		}
	}
	return rest
}

// roots finds places for the nameless types of variables and parameters.
func (a *asserter) roots(fn *Function) {
	for _, v := range fn.Assumes.Variables {
		if !a.CanSpell(v.Type()) && fn.Assumes.Layout(v.Type()) != nil {
			a.about(v)
			a.hasType(a.global(v), v.Type())
		}
	}
	a.about(fn.Func)
	for _, instance := range fn.Instances {
		for _, t := range fn.passed(instance) {
			if !a.reaches(t) && fn.Assumes.Layout(t) != nil { // the twin writes it with an alias
				v := a.local()
				a.state("var %s %s", v, a.typeName(t))
				a.hasType(v, t)
			}
		}
	}
}

func (a *asserter) reaches(t types.Type) bool { return a.places.At(t) != nil || a.CanSpell(t) }

// place returns the expression for a type that a reaches. The caller must use it.
func (a *asserter) place(t types.Type) string {
	if a.places.At(t) == nil {
		v := a.local()
		a.state("var %s %s", v, a.spell(t))
		a.places.Set(t, v)
	}
	return a.places.At(t).(string)
}

// hasType asserts the type of an addressable expression, or makes it the place of a type that had none.
func (a *asserter) hasType(expr string, t types.Type) {
	switch {
	case a.CanSpell(t):
		a.state("var _ *%s = &%s", a.spell(t), expr)
	case a.places.At(t) == nil:
		a.places.Set(t, expr)
		a.state("_ = &%s", expr)
	case a.place(t) != expr:
		a.state("_ = &%s == &%s", expr, a.place(t))
	}
}

// measures asserts a size or an offset in the way of stringer: any other value gives an index that is out of range.
func (a *asserter) measures(function, expr string, bytes int64) {
	a.state("_ = [1]int{}[%s.%s(%s)-%d]", a.unsafe(), function, expr, bytes)
}

// layout reports whether it has dealt with l.
func (a *asserter) layout(l *depend.Layout) bool {
	if !a.reaches(l.Type) {
		return false
	}
	named, isNamed := l.Type.(*types.Named)
	if isNamed {
		a.about(named.Obj())
	}
	switch u := l.Type.Underlying().(type) {
	case *types.Struct:
		a.fields(l, u)
	case *types.Basic, *types.Pointer, *types.Slice, *types.Array:
		if !a.CanSpell(u) {
			a.container(l.Type)
		} else if isNamed {
			a.state("_ = (*%s)(&%s)", a.spell(u), a.place(l.Type))
		}
	}
	return true
}

func (a *asserter) fields(l *depend.Layout, s *types.Struct) {
	complete := l.Whole && a.CanSpell(s)
	if complete {
		a.state("_ = (*%s)(&%s)", a.spell(s), a.place(l.Type))
	}
	if l.Sized && !l.Floating {
		a.measures("Sizeof", a.place(l.Type), load.Sizes.Sizeof(s))
	}
	for _, i := range l.Fields {
		field := s.Field(i)
		if !a.CanSelect(field) || complete && l.Floating {
			continue
		}
		expr := a.place(l.Type) + "." + field.Name()
		if !l.Floating {
			a.measures("Offsetof", expr, offsetOf(s, i))
		}
		if !complete {
			a.hasType(expr, field.Type())
		}
	}
}

// container asserts a pointer, slice or array whose element has no name here.
func (a *asserter) container(t types.Type) {
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		a.hasType("(*"+a.place(t)+")", u.Elem())
	case *types.Slice:
		a.state("%s = %[1]s[:0]", a.place(t))
		a.hasType(a.place(t)+"[0]", u.Elem())
	case *types.Array:
		a.state("const _ = len(%s)", a.place(t))
		a.state("_ = [1]int{}[len(%s)-%d]", a.place(t), u.Len())
		if u.Len() > 0 {
			a.hasType(a.place(t)+"[0]", u.Elem())
		}
	}
}

// results finds places for the nameless types that a function returns, and reports whether it has dealt with call.
func (a *asserter) results(call depend.Call) bool {
	if a.CanSpell(call.Results...) || !a.canCall(call) {
		return true
	}
	params := call.Params
	if call.Func.Signature().Variadic() {
		params = params[:len(params)-1]
	}
	if slices.ContainsFunc(params, func(t types.Type) bool { return !a.reaches(a.argumentType(t)) }) {
		return false
	}
	a.about(call.Func)
	var operand string
	args := make([]string, len(params))
	for i, t := range params {
		args[i] = a.place(a.argumentType(t))
		if a.argumentType(t) != t {
			args[i] = "(&" + args[i] + ")"
		}
	}
	if call.Func.Signature().Recv() != nil {
		operand, args = args[0], args[1:]
	}
	expr := fmt.Sprintf("%s(%s)", a.callee(call, operand), strings.Join(args, ", "))
	if !a.once("call", expr) {
		return true
	}
	results := make([]string, len(call.Results))
	for i := range results {
		results[i] = a.local()
	}
	a.state("%s := %s", strings.Join(results, ", "), expr)
	for i, t := range call.Results {
		a.hasType(results[i], t)
	}
	return true
}

// argumentType returns t, or what it points to if only that has a place.
func (a *asserter) argumentType(t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok && !a.reaches(t) {
		return pointer.Elem()
	}
	return t
}
