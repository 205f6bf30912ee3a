package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// call is a call whose callee is known and whose arguments are evaluated.
type call struct {
	fn       *types.Func // an origin
	typeArgs []types.Type
	args     []value // a receiver first; variadic ones are not packed
	spread   bool    // the last argument has ...
	result   types.Type
	pos      token.Pos
	syntax   *ast.CallExpr // nil if the source has no such call
	closure  *closure      // if the call is one of a function value
}

func (l *lowerer) call(e *ast.CallExpr) value {
	if l.frame.Info.Types[e.Fun].IsType() {
		return l.conversion(e)
	}
	if builtin, ok := l.objectOf(e.Fun).(*types.Builtin); ok {
		return l.builtin(builtin.Name(), e)
	}
	name, _ := calleeName(e.Fun)
	if _, isDeclared := l.frame.Info.Uses[name].(*types.Func); isDeclared {
		return l.invoke(l.resolve(e))
	}
	operands := l.evaluate(append([]ast.Expr{e.Fun}, e.Args...)...)
	// In f(x)(y) both calls start at f, and each needs a position of its own.
	return l.callValue(operands[0], &call{args: operands[1:], spread: e.Ellipsis.IsValid(), result: l.typeOf(e), pos: e.Lparen, syntax: e})
}

// calleeName returns the name in f, x.f or an instantiation of those, or nil; and the selector, if there is one.
func calleeName(e ast.Expr) (*ast.Ident, *ast.SelectorExpr) {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return calleeName(e.X)
	case *ast.IndexListExpr:
		return calleeName(e.X)
	case *ast.SelectorExpr:
		return e.Sel, e
	case *ast.Ident:
		return e, nil
	}
	return nil, nil
}

func (l *lowerer) invoke(c *call) value {
	l.at(c.pos)
	l.out.UsesLanes = l.out.UsesLanes || isLanes(c.fn.Pkg())
	if lower := intrinsicOf(c.fn); lower != nil {
		return value{c.result, lower(l, c)}
	}
	return l.inline(c)
}

// resolve finds the declared function or method that e calls, and evaluates its arguments.
func (l *lowerer) resolve(e *ast.CallExpr) *call {
	info := l.frame.Info
	c := &call{spread: e.Ellipsis.IsValid(), result: l.typeOf(e), pos: e.Pos(), syntax: e}
	name, selector := calleeName(e.Fun)
	if selector != nil {
		c.pos = name.Pos()
	}
	fn := info.Uses[name].(*types.Func)
	switch selection := info.Selections[selector]; {
	case selection == nil:
		c.fn, c.args = fn.Origin(), l.argumentsOf(fn, e.Args)
	case selection.Kind() == types.MethodExpr:
		args := l.evaluate(e.Args...)
		l.bindMethod(c, fn, l.copyOf(e.Lparen, l.as(l.typeOf(selector.X), args[0])))
		c.args = append(c.args, args[1:]...)
	default:
		l.order(append([]ast.Expr{selector.X}, e.Args...)...)
		l.bindMethod(c, fn, l.placeOf(selector.X))
		c.args = append(c.args, l.evaluate(e.Args...)...)
	}
	// A generic method's own type arguments follow its receiver's.
	c.typeArgs = append(c.typeArgs, l.concreteList(info.Instances[name].TypeArgs)...)
	return c
}

// bindMethod finds the method that the operand's type has under the name of fn, and its receiver.
func (l *lowerer) bindMethod(c *call, fn *types.Func, operand place) {
	l.at(c.pos)
	l.usable(operand.typ)
	obj, path, _ := types.LookupFieldOrMethod(operand.typ, true, fn.Pkg(), fn.Name())
	method, ok := obj.(*types.Func)
	if !ok {
		l.refuse("%s has no method %s", l.typeName(operand.typ), fn.Name())
	}
	p := l.follow(operand, path[:len(path)-1])
	l.usable(p.typ)
	var receiver value
	switch wantsPointer := isPointer(method.Signature().Recv().Type()); {
	case wantsPointer == isPointer(p.typ):
		receiver = l.load(p)
	case wantsPointer:
		receiver = l.addressOf(p)
	default:
		receiver = l.load(l.deref(l.load(p)))
	}
	base := receiver.typ
	if isPointer(base) {
		base = elemOf(base)
	}
	c.fn, c.args = method.Origin(), []value{receiver}
	c.typeArgs = slices.Collect(types.Unalias(base).(*types.Named).TypeArgs().Types())
}

// uninlinable has advice for packages that kernels often try, and whose bodies would be refused for a reason that helps nobody.
var uninlinable = map[string]string{
	"fmt":         printAdvice,
	"log":         printAdvice,
	"sync/atomic": "use esimd.AtomicAdd and its kin, in a work-item kernel",
}

const printAdvice = "print in the caller; to debug, leave the generated files as they are and run with -tags purego"

func (l *lowerer) inline(c *call) value {
	if advice := uninlinable[c.fn.Pkg().Path()]; advice != "" {
		l.refuse("%s.%s does not compile: %s", c.fn.Pkg().Name(), c.fn.Name(), advice)
	}
	if results := l.divideWide(c); results != nil {
		return value{c.result, results}
	}
	decl, ok := l.src.Decl(c.fn)
	if !ok || decl.Syntax.Body == nil {
		l.refuse("%s has no Go body to inline: call it outside the compiled function", c.fn.FullName())
	}
	// The declaration of a twin is that of its marked function.
	if source, ok := decl.Info.Defs[decl.Syntax.Name].(*types.Func); ok && source != c.fn {
		if len(Parameters(source.Signature())) != len(Parameters(c.fn.Signature())) {
			l.refuse("a kernel cannot be launched from compiled code: launch it from the caller")
		}
		c.fn = source
	}
	for f := l.frame; f != nil; f = f.namer() {
		if f.fn == c.fn && slices.EqualFunc(f.typeArgs, c.typeArgs, types.Identical) {
			l.refuse("recursion does not compile, and %s calls itself: use a loop", c.fn.Name())
		}
	}
	pos := l.Pos
	l.enter(l.instanceOf(c), c.fn, decl, c.typeArgs)
	l.noteCall(c)
	l.declareParameters(c)
	result := l.body()
	l.endCall(c, pos)
	return result
}

// namer returns the frame whose source names the code of f. Recursion is a cycle of those:
// apply(x, func() { apply(y, g) }) has none, though one apply runs within the other.
func (f *frame) namer() *frame {
	if f.closure != nil {
		return f.closure.origin
	}
	return f.caller
}

// instanceOf counts a call that is about to be inlined, and returns what is known of it.
func (l *lowerer) instanceOf(c *call) *instance {
	depth := 0
	for f := l.frame; f != nil; f = f.caller {
		depth++
	}
	l.calls++
	if depth > maxDepth || l.calls > maxCalls {
		l.refuseSize("too much to inline (the limits are %d calls, %d deep): use loops, or compile smaller functions", maxCalls, maxDepth)
	}
	return obtain(l.frame.calls, c.pos, newInstance)
}

// noteCall tells a new frame how it was called. Within an iterator, a jump from the body of a range may pass through it.
func (l *lowerer) noteCall(c *call) {
	f := l.frame
	f.site, f.closure = c.syntax, c.closure
	if l.iterators > 0 {
		f.targets, f.inherited = slices.Clone(f.caller.targets), len(f.caller.targets)
	}
}

func (l *lowerer) declareParameters(c *call) {
	params, args := Parameters(l.frame.signature), c.args
	if last := len(params) - 1; l.frame.signature.Variadic() && !c.spread {
		args = append(args[:last:last], l.pack(params[last], args[last:]))
	}
	for i, param := range params {
		l.declare(param, args[i])
	}
}

// endCall ends the frame of c. A caller in a library goes on under pos, the user's position from before the call.
func (l *lowerer) endCall(c *call, pos token.Pos) {
	l.frame, l.Pos = l.frame.caller, pos
	l.at(c.pos)
}

// pack makes the slice of a variadic parameter.
func (l *lowerer) pack(param *types.Var, args []value) value {
	t := l.concrete(param.Type())
	if len(args) == 0 {
		return l.zero(t)
	}
	members := make([]member, len(args))
	for i, arg := range args {
		members[i] = member{int64(i) * l.layoutOf(elemOf(t)).size, l.as(elemOf(t), arg)}
	}
	return l.sliceOf(param.Pos(), t, int64(len(args)), members)
}

// enter starts the frame of fn.
func (l *lowerer) enter(known *instance, fn *types.Func, decl Decl, typeArgs []types.Type) {
	f := &frame{
		instance: known, Decl: decl, caller: l.frame, fn: fn, typeArgs: typeArgs, signature: fn.Signature(), block: decl.Syntax.Body,
		vars: map[*types.Var]place{}, ordered: map[ast.Expr]value{},
	}
	if f.caller != nil {
		f.call, f.library = f.caller.pos, l.isLibrary(fn.Pkg())
	}
	for i, param := range TypeParams(fn) {
		known.types[param] = types.Unalias(typeArgs[i])
	}
	if !slices.Contains(l.out.Inlined, fn) {
		l.out.Inlined = append(l.out.Inlined, fn)
	}
	l.out.UsesLanes = l.out.UsesLanes || isLanes(fn.Pkg())
	l.frame = f
	l.noteInlining()
	l.findMarks()
	l.at(fn.Pos())
}

// body lowers the current function, whose parameters are declared, and returns its results.
func (l *lowerer) body() value {
	f := l.frame
	results := l.concrete(f.signature.Results()).(*types.Tuple)
	for i := range results.Len() {
		result, t := f.signature.Results().At(i), results.At(i).Type()
		l.declare(result, l.zero(t))
		f.results = append(f.results, l.allocate(variableKey{f.block.Pos(), 1 + i}, t))
	}
	l.pushTarget(token.RETURN, "", f.block.Pos())
	l.block(f.block.List)
	l.popTarget()
	l.at(f.block.Rbrace)
	all := value{typ: results}
	for _, p := range f.results {
		all.leaves = append(all.leaves, l.load(p).leaves...)
	}
	if results.Len() == 1 {
		all.typ = results.At(0).Type()
	}
	return all
}
