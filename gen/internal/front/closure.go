package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A function value has one leaf: its number among the closures of this pass. It moves through variables, fields,
// parameters and results as any integer does, and can be called wherever it is still a constant.

// The leaves of the function values that are not closures.
const (
	nilFunction     = 0
	unknownFunction = -1 // in a struct that came from Go's memory
)

const unknownFunctionAdvice = "only a function that is known at generation can be inlined: " +
	"pass a literal or a declared function from within the compiled code, and do not choose it at run time"

const outlivesAdvice = "a function value outlives the block of what it captures, which needs an allocation: declare that in an outer block"

// closure is a function value. One of literal, bound, method and ranging is set.
type closure struct {
	origin *frame // in which it was made

	literal *ast.FuncLit
	bound   *call          // a declared function, or a method with its receiver
	method  *methodOfType  // a method expression
	ranging *rangeOverFunc // its body, as the yield function
}

// methodOfType is the expression T.M.
type methodOfType struct {
	operand  types.Type
	fn       *types.Func
	typeArgs []types.Type // the method's own
}

func isFunction(t types.Type) bool { return under[*types.Signature](t) != nil }

// functionValue returns the value, in the current frame, of a function literal, of the name of a declared function, or of
// a method value or expression. A literal finds the variables that it captures in that frame's vars, when it is called.
func (l *lowerer) functionValue(e ast.Expr) (value, bool) {
	f := &closure{origin: l.frame}
	name, selector := calleeName(e)
	fn, isDeclared := l.frame.Info.Uses[name].(*types.Func)
	typeArgs := l.concreteList(l.frame.Info.Instances[name].TypeArgs)
	f.literal, _ = e.(*ast.FuncLit)
	switch selection := l.frame.Info.Selections[selector]; {
	case f.literal != nil:
	case !isDeclared:
		return value{}, false
	case selection == nil:
		f.bound = &call{fn: fn.Origin(), typeArgs: typeArgs}
	case selection.Kind() == types.MethodExpr:
		f.method = &methodOfType{l.typeOf(selector.X), fn, typeArgs}
	default:
		f.bound = &call{pos: name.Pos()}
		l.bindMethod(f.bound, fn, l.placeOf(selector.X))
		f.bound.args[0] = l.snapshot(variableKey{name.Pos(), 3}, f.bound.args[0])
		f.bound.typeArgs = append(f.bound.typeArgs, typeArgs...)
	}
	return l.number(l.typeOf(e), f), true
}

// number returns f as a value of type t.
func (l *lowerer) number(t types.Type, f *closure) value {
	l.closures = append(l.closures, f)
	return scalar(t, l.Int(int64(len(l.closures))))
}

// closureOf returns the function that v is, or nil if v is nil.
func (l *lowerer) closureOf(v value) *closure {
	n, fixed := v.one().Int()
	if !fixed || n == unknownFunction {
		l.refuse(unknownFunctionAdvice)
	}
	if n == nilFunction {
		return nil
	}
	return l.closures[n-1]
}

// callValue calls a function value with the arguments of c.
func (l *lowerer) callValue(function value, c *call) value {
	l.at(c.pos)
	f := l.closureOf(function)
	if f == nil {
		l.refuse("this function value is always nil: assign a function to it before the call")
	}
	if slices.Contains(l.expired, f) {
		l.refuse(outlivesAdvice)
	}
	// An iterator may run within itself, as in two nested ranges over it. Only recursion comes back to the same call.
	for caller := l.frame; caller != nil; caller = caller.caller {
		if caller.closure == f && (caller.call == c.pos || f.ranging != nil) {
			l.refuse("recursion does not compile, and this function value calls itself: use a loop")
		}
	}
	c.closure = f
	switch {
	case f.literal != nil:
		return l.inlineLiteral(c)
	case f.ranging != nil:
		return scalar(c.result, l.yield(c))
	case f.method != nil:
		args := c.args
		l.bindMethod(c, f.method.fn, l.copyOf(c.syntax.Lparen, l.as(f.method.operand, args[0])))
		c.args, c.typeArgs = append(c.args, args[1:]...), append(c.typeArgs, f.method.typeArgs...)
	default:
		for _, receiver := range f.bound.args {
			l.checkAlive(receiver.leaves...)
		}
		c.fn, c.typeArgs, c.args = f.bound.fn, f.bound.typeArgs, slices.Concat(f.bound.args, c.args)
	}
	return l.invoke(c)
}

func (l *lowerer) inlineLiteral(c *call) value {
	literal := c.closure.literal
	pos := l.Pos
	f := l.enterClosure(c)
	f.signature, f.block = f.Info.TypeOf(literal).(*types.Signature), literal.Body
	l.at(literal.Pos())
	l.declareParameters(c)
	result := l.body()
	l.endCall(c, pos)
	return result
}

// enterClosure starts a frame for code that is a part of the function in which c's closure was made.
func (l *lowerer) enterClosure(c *call) *frame {
	origin, known := c.closure.origin, l.instanceOf(c)
	known.types = origin.types
	l.frame = &frame{
		instance: known, Decl: origin.Decl, caller: l.frame, fn: origin.fn, typeArgs: origin.typeArgs, call: c.pos, library: origin.library,
		signature: origin.signature, block: origin.block, vars: maps.Clone(origin.vars), ordered: map[ast.Expr]value{},
	}
	l.spend(len(origin.vars))
	l.noteCall(c)
	return l.frame
}

// checkAlive refuses what a closure has captured in a branch or loop that has ended, and its cells with it.
func (l *lowerer) checkAlive(captured ...*ir.Value) {
	if slices.ContainsFunc(captured, func(v *ir.Value) bool { return !encloses(v.Region, l.Current()) }) {
		l.refuse(outlivesAdvice)
	}
}

// isExposed reports whether other functions may reach a variable of the current one: a literal captures it, or its address is taken.
func (l *lowerer) isExposed(obj *types.Var) bool {
	decl, info := l.frame.Syntax, l.frame.Info
	if l.exposed[decl] == nil {
		l.exposed[decl] = map[types.Object]bool{}
		ast.PreorderStack(decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
			name, _ := n.(*ast.Ident)
			if v, ok := info.Uses[name].(*types.Var); ok && v.Pos() < innermostLiteral(stack) {
				l.exposed[decl][v] = true
			}
			if operand := addressed(info, n); operand != nil {
				l.exposed[decl][info.Uses[baseOf(operand)]] = true
			}
			return true
		})
	}
	return l.exposed[decl][obj]
}

// innermostLiteral returns where the last function literal among some nodes starts, or NoPos.
func innermostLiteral(stack []ast.Node) token.Pos {
	for _, n := range slices.Backward(stack) {
		if _, ok := n.(*ast.FuncLit); ok {
			return n.Pos()
		}
	}
	return token.NoPos
}
