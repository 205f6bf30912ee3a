package outline

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lanes/lanes/gen/internal/ir"
)

// On a GPU, Go runs a function's statements with slices that stand for buffers, and have no memory behind them.
// It may measure them, cut them and keep them in variables. Each element that it uses has to be fetched.

// bufferFlow finds the variables that may hold such a slice.
type bufferFlow struct {
	*planning
	takesBuffers func(*types.Func) bool
	holders      map[*types.Var]bool
	elements     map[*ast.IndexExpr]bool
}

// Elements returns the expressions that Go runs and that may be elements of buffers. It refuses any use that would touch others.
// TakesBuffers reports whether a function has a form for a GPU too.
func (p *Plan) Elements(takesBuffers func(*types.Func) bool) (_ map[*ast.IndexExpr]bool, err error) {
	defer ir.Catch(&err)
	b := &bufferFlow{p.planning, takesBuffers, map[*types.Var]bool{}, map[*ast.IndexExpr]bool{}}
	for param := range b.Func.Signature().Params().Variables() {
		if _, isSlice := param.Type().Underlying().(*types.Slice); isSlice {
			b.holders[param] = true
		}
	}
	for before := -1; before != len(b.holders); {
		before = len(b.holders)
		ast.Inspect(p.Syntax.Body, b.visit)
	}
	return b.elements, nil
}

func (b *bufferFlow) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.GoStmt:
		panic(ir.Errorf(n.Pos(), "a function with gpu cannot start a goroutine: start it in the caller"))
	case *ast.CallExpr:
		b.isDeviceCall(n)
	case *ast.Ident:
		if b.holders[b.variableOf(n)] {
			b.use(n)
		}
	}
	return !slices.ContainsFunc(b.Regions, func(r *Region) bool { return r.Parallel && r.Node == n })
}

func (b *bufferFlow) isDeviceCall(call *ast.CallExpr) bool {
	callee := typeutil.StaticCallee(b.info, call)
	return callee != nil && b.takesBuffers(callee)
}

// use follows a slice that may be a buffer to what is done with it.
func (b *bufferFlow) use(e ast.Expr) {
	allowed := true
	switch parent := b.parents[e].(type) {
	case *ast.ParenExpr, *ast.SliceExpr:
		b.use(parent.(ast.Expr))
	case *ast.IndexExpr:
		b.elements[parent], allowed = true, !b.isAddressed(parent)
		b.refuseStoreAcrossLaunch(parent)
	case *ast.BinaryExpr: // a comparison with nil
	case *ast.RangeStmt:
		allowed = parent.X == e && parent.Value == nil
	case *ast.AssignStmt:
		i := slices.Index(parent.Rhs, e)
		allowed = i < 0 || b.keep(parent.Lhs[i])
	case *ast.ValueSpec:
		allowed = b.keep(parent.Names[slices.Index(parent.Values, e)])
	case *ast.CallExpr:
		callee := typeutil.Callee(b.info, parent)
		measures := callee == types.Universe.Lookup("len") || callee == types.Universe.Lookup("cap")
		allowed = measures || b.isDeviceCall(parent) && b.isSliceParameter(parent, e)
	default:
		allowed = false
	}
	if !allowed {
		panic(ir.Errorf(e.Pos(), "outside its parallel loops, a function with gpu may only measure, cut and index a slice that may be on the GPU, "+
			"or pass it to the source of another such function, with fast only if it has that too: write this as a parallel loop"))
	}
}

func (b *bufferFlow) isSliceParameter(call *ast.CallExpr, arg ast.Expr) bool {
	signature := typeutil.StaticCallee(b.info, call).Origin().Signature()
	i := slices.Index(call.Args, arg)
	if i >= signature.Params().Len() || signature.Variadic() && i == signature.Params().Len()-1 && !call.Ellipsis.IsValid() {
		return false
	}
	_, isSlice := signature.Params().At(i).Type().Underlying().(*types.Slice)
	return isSlice
}

// keep reports whether target is a variable that can hold a buffer, and notes that it may.
func (b *bufferFlow) keep(target ast.Expr) bool {
	name, _ := ast.Unparen(target).(*ast.Ident)
	if name != nil && name.Name == "_" {
		return true
	}
	v, _ := b.info.ObjectOf(name).(*types.Var)
	if v == nil || v.Kind() != types.LocalVar && v.Kind() != types.ParamVar {
		return false
	}
	b.holders[v] = true
	_, isSlice := v.Type().Underlying().(*types.Slice)
	return isSlice
}

// refuseStoreAcrossLaunch refuses x[i] = f(x). Go would fetch the element, then launch f's loops, and then store to a copy that is out of date.
func (b *bufferFlow) refuseStoreAcrossLaunch(element ast.Expr) {
	var statement ast.Node = element
	for !isStatement(statement) {
		statement = b.parents[statement]
	}
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || element.Pos() > assignment.TokPos {
		return
	}
	for n := range ast.Preorder(assignment) {
		if call, ok := n.(*ast.CallExpr); ok && call.Pos() > element.End() && b.mayLaunch(call) {
			panic(ir.Errorf(call.Pos(), "a function with gpu cannot store to an element in the statement of a call that may run a parallel loop: keep the result in a variable first"))
		}
	}
}

func isStatement(n ast.Node) bool {
	_, ok := n.(ast.Stmt)
	return ok
}

// mayLaunch reports whether a call is of a function with gpu, or calls or passes a function value, which may be a literal with a launch in it.
func (b *bufferFlow) mayLaunch(call *ast.CallExpr) bool {
	isFunction := func(e ast.Expr) bool {
		_, ok := b.info.TypeOf(e).Underlying().(*types.Signature)
		return ok && b.info.Types[e].IsValue()
	}
	_, isDeclared := typeutil.Callee(b.info, call).(*types.Func)
	return b.isDeviceCall(call) || !isDeclared && isFunction(call.Fun) || slices.ContainsFunc(call.Args, isFunction)
}

// isAddressed reports whether a pointer is made to an element or to a part of it. That would outlive the element's copy.
func (b *bufferFlow) isAddressed(e ast.Expr) bool {
	parent := b.parents[e]
	if b.addressedBy(parent) == e {
		return true
	}
	switch parent := parent.(type) {
	case *ast.ParenExpr, *ast.SelectorExpr:
		return b.isAddressed(parent.(ast.Expr))
	case *ast.IndexExpr:
		return parent.X == e && b.isAddressed(parent)
	}
	return false
}
