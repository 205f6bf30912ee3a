package front

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (l *lowerer) builtin(name string, e *ast.CallExpr) value {
	t := l.typeOf(e)
	switch name {
	case "make", "new", "append":
		l.refuse("%s allocates: pass a slice in, declare an array, or use privmem.Alloc in a kernel", name)
	case "panic":
		site, ok := l.panicSite(e.Args[0])
		if !ok {
			l.refuse("panic compiles only with a constant: panic with a constant string, or return a status")
		}
		l.require(site, l.Bool(false))
		return value{typ: t}
	case "Sizeof":
		return scalar(t, l.Int(l.layoutOf(l.typeOf(e.Args[0])).size))
	case "Alignof":
		return scalar(t, l.Int(l.layoutOf(l.typeOf(e.Args[0])).align))
	case "Offsetof":
		return scalar(t, l.offsetOf(ast.Unparen(e.Args[0]).(*ast.SelectorExpr)))
	case "len", "cap":
		if arrayOf(l.typeOf(e.Args[0])) != nil {
			return scalar(t, l.arrayLength(e.Args[0]))
		}
	case "min", "max", "copy", "clear", "real", "imag", "complex":
	default:
		l.refuse("%s does not compile: call it outside the compiled function", types.ExprString(e.Fun))
	}
	args := l.evaluate(e.Args...)
	l.at(e.Pos())
	return value{t, l.evaluatedBuiltin(name, args)}
}

func (l *lowerer) evaluatedBuiltin(name string, args []value) []*ir.Value {
	x := args[0]
	switch name {
	case "len":
		return values(l.elements(x).length)
	case "cap":
		return values(x.leaves[capLeaf])
	case "real":
		return x.leaves[:1]
	case "imag":
		return x.leaves[1:]
	case "complex":
		return values(x.one(), args[1].one())
	case "clear":
		s := l.writable(x)
		l.fill(s.first, s.length)
		return nil
	case "copy":
		dst, src := l.writable(x), l.elements(args[1])
		n := l.Do(ir.MinS, dst.length, src.length)
		l.move(dst.first, src.first, n)
		return values(n)
	}
	if isString(x.typ) {
		l.refuse("%s of strings does not compile: compare them with <", name)
	}
	result := x.one()
	for _, y := range args[1:] {
		result = l.Do(choose(name == "min", minOps, maxOps).on(x.typ), result, y.one())
	}
	return values(result)
}

// writable returns the elements of a slice that is about to be written as bytes.
func (l *lowerer) writable(slice value) sequence {
	s := l.elements(slice)
	l.willStore(s.first)
	if lay := l.layoutOf(s.first.typ); lay.pointers || lay.masks {
		l.refuse("a slice of %s cannot be copied or cleared at once: assign its elements", l.typeName(s.first.typ))
	}
	return s
}

func (l *lowerer) offsetOf(e *ast.SelectorExpr) *ir.Value {
	t, offset := l.typeOf(e.X), int64(0)
	if isPointer(t) {
		t = elemOf(t)
	}
	for _, i := range l.frame.Info.Selections[e].Index() {
		fields := slices.Collect(under[*types.Struct](t).Fields())
		t, offset = fields[i].Type(), offset+sizes.Offsetsof(fields)[i]
	}
	return l.Int(offset)
}

// panicSite returns the site of panic(e), if e is a constant or one of the errors of math/bits.
func (l *lowerer) panicSite(e ast.Expr) (Site, bool) {
	if c := l.frame.Info.Types[e].Value; c != nil {
		return Site{Kind: Constant, Value: c, Type: l.typeOf(e)}, true
	}
	if v := l.variableOf(e); v != nil && v.Pkg().Path() == "math/bits" {
		return choose(v.Name() == "divideError", Site{Kind: Divide}, fault("integer overflow")), true
	}
	return Site{}, false
}
