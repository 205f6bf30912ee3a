package depend

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// body walks one inlining. It takes no note of which statements are dead, so it may find too much and never too little.
type body struct {
	*walker
	front.Inlining
	concrete func(types.Type) types.Type
	partial  map[ast.Expr]bool // operands of which only a part, or the address, is used
}

func (w *walker) function(in front.Inlining) {
	b := &body{w, in, w.front.Substitution(in), map[ast.Expr]bool{}}
	w.declaredOnce(in.Func, keyOf(in.Func), exposed)
	if in.Region != nil {
		b.region(in.Region)
		return
	}
	if receiver := load.ReceiverType(in.Func); receiver != nil {
		// Where the receiver's name is an alias, another type's method stands in.
		if _, all := w.alternatives(receiver.Obj(), receiver.Obj().Name()); len(all) > 1 {
			w.alwaysDeclared(in.Func, keyOf(in.Func), exposed)
		}
	}
	call := Call{Func: in.Func, TypeArgs: in.TypeArgs, Standard: w.isStandard(in.Func.Pkg())}
	for _, param := range front.Parameters(in.Func.Signature()) {
		call.Params = append(call.Params, b.concrete(param.Type()))
	}
	for result := range in.Func.Signature().Results().Variables() {
		call.Results = append(call.Results, b.concrete(result.Type()))
	}
	w.Calls = append(w.Calls, call)
	for _, t := range slices.Concat(call.TypeArgs, call.Params) {
		w.sized(t)
	}
	for _, t := range call.Results {
		w.whole(t)
	}
	ast.Inspect(in.Syntax, b.visit)
}

// region walks what the assembly is made from, and the types and constants that the function declares.
// The twin asserts the types of the variables that it passes.
func (b *body) region(r *front.Region) {
	for _, v := range slices.Concat(r.Inputs, r.Shared) {
		b.used(b.concrete(v.Type()))
	}
	for _, v := range r.Results() {
		b.whole(b.concrete(v.Type()))
	}
	for _, part := range r.Parts() {
		ast.Inspect(part, func(n ast.Node) bool { return !r.LeavesToGo(n) && b.visit(n) })
	}
	for n := range ast.Preorder(b.Syntax.Body) {
		if d, ok := n.(*ast.GenDecl); ok && d.Tok != token.VAR {
			ast.Inspect(d, b.visit)
		}
	}
}

func (b *body) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.TypeSpec: // generated code cannot name a local type
		b.mentions(b.Func.Pkg(), node.Type, b.Info.Uses, exposed)
	case *ast.RangeStmt:
		b.partial[node.X] = true
	case ast.Expr:
		b.expression(node)
		b.typed(node)
	}
	return true
}

func (b *body) expression(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Ident:
		b.name(e)
	case *ast.ParenExpr:
		b.partial[e.X] = b.partial[e]
	case *ast.IndexExpr:
		b.partial[e.X] = true
	case *ast.SliceExpr:
		b.partial[e.X] = true
	case *ast.UnaryExpr:
		_, isLiteral := ast.Unparen(e.X).(*ast.CompositeLit)
		b.partial[e.X] = e.Op == token.AND && !isLiteral
	case *ast.SelectorExpr:
		b.partial[e.X] = true
		if s := b.Info.Selections[e]; s != nil {
			b.selection(b.concrete(s.Recv()), s.Obj())
		}
	case *ast.CallExpr:
		b.call(e)
	}
}

func (b *body) name(name *ast.Ident) {
	switch object := b.Info.Uses[name].(type) {
	case nil:
	case *types.Func: // one that matters has an inlining of its own
		if b.program.IsTwin(object) && !b.isLanes(object.Pkg()) {
			b.declaredOnce(object, keyOf(object), exposed)
		}
	default:
		b.use(b.Func.Pkg(), object, exposed)
	}
}

func (b *body) call(e *ast.CallExpr) {
	if b.Info.Types[e].Value != nil { // as unsafe.Sizeof(f()), which inlines nothing
		b.mentions(b.Func.Pkg(), e, b.Info.Uses, asserted)
	}
	name, _ := ast.Unparen(e.Fun).(*ast.Ident)
	builtin, _ := b.Info.Uses[name].(*types.Builtin)
	if builtin == nil || len(e.Args) == 0 {
		return
	}
	switch builtin.Name() {
	case "len", "cap":
		b.partial[e.Args[0]] = true
	case "copy", "clear":
		if slice, ok := b.concrete(b.Info.TypeOf(e.Args[0])).Underlying().(*types.Slice); ok {
			b.whole(slice.Elem())
		}
	}
}

// typed notes what the use of e takes from its type.
func (b *body) typed(e ast.Expr) {
	switch tv := b.Info.Types[e]; {
	case tv.Type == nil, tv.IsBuiltin():
	case tv.IsType() || b.partial[e]:
		b.used(b.concrete(tv.Type))
	default:
		b.whole(b.concrete(tv.Type))
	}
}

// keyOf returns the name under which package digest knows a function.
func keyOf(fn *types.Func) string {
	if receiver := load.ReceiverType(fn); receiver != nil {
		return receiver.Obj().Name() + "." + fn.Name()
	}
	return fn.Name()
}
