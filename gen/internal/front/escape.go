package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// findEscapes looks at what is left of the local variables' addresses in the pruned function.
func (l *lowerer) findEscapes(f *ir.Func) {
	l.origins = map[*ir.Value][]*ir.Value{}
	f.Body.Walk(func(v *ir.Value) {
		if local := l.locals[v]; local != nil && local.first >= 0 {
			local.inMemory, l.mustRetry = true, true
		}
		switch {
		case v.Op == ir.Store:
			l.keep(v.Args[2], nil)
			for r := v.Region; r != v.Args[0].Root().Region; r = r.Parent {
				l.keep(v.Args[2], r)
			}
		case v.IsLoop():
			l.keepAll(v.Carried(), nil)
		case v.Op == ir.Exit:
			l.keepAll(v.Carried(), v.Region)
		}
		for _, r := range v.Regions {
			l.keepAll(r.Out, r)
		}
	})
	l.keepAll(f.Body.Out, f.Body)
}

func (l *lowerer) keepAll(kept []*ir.Value, leaving *ir.Region) {
	for _, v := range kept {
		l.keep(v, leaving)
	}
}

// keep checks a value that is stored or merged, and so is no longer plainly one variable's address.
func (l *lowerer) keep(v *ir.Value, leaving *ir.Region) {
	if v.Type.Kind != ir.Ptr {
		return
	}
	l.keepTables(v)
	for _, root := range l.localOrigins(v) {
		switch local := l.locals[root]; {
		case leaving != nil && (leaving.Contains(root) || leaving == local.perTrip):
			l.pendingError = ir.Errorf(root.Pos, "the address of this variable outlives its block, which needs an allocation: declare it in an outer block")
		case local.layout.pointers || local.layout.masks:
			l.pendingError = ir.Errorf(root.Pos, "this variable holds pointers, slices or masks, so its address cannot be chosen at run time: choose between copies of it")
		}
	}
}

// localOrigins returns the local variables that a pointer may come from, looking through the results of branches and loops.
func (l *lowerer) localOrigins(v *ir.Value) []*ir.Value {
	v = v.Root()
	if l.locals[v] != nil {
		return values(v)
	}
	roots, done := l.origins[v]
	if done || v.Op != ir.Result {
		return roots
	}
	seen := map[*ir.Value]bool{}
	for _, from := range inflowsOf(v) {
		for _, root := range l.localOrigins(from) {
			if !seen[root] {
				seen[root], roots = true, append(roots, root)
			}
		}
	}
	l.origins[v] = roots
	return roots
}

// inflowsOf returns the values of which v is one, if it is a result of a branch or a loop.
func inflowsOf(v *ir.Value) (inflows []*ir.Value) {
	if v.Op != ir.Result {
		return nil
	}
	k := slices.Index(v.Owner.Results, v)
	for _, r := range v.Owner.Regions {
		inflows = append(inflows, r.Out[k])
	}
	if v.Owner.IsLoop() {
		for _, from := range append(v.Owner.Exits(), v.Owner) {
			inflows = append(inflows, from.Args[k])
		}
	}
	return inflows
}

// isReadOnly reports whether the current function never changes obj or takes its address.
func (l *lowerer) isReadOnly(obj *types.Var) bool {
	decl, info := l.frame.Syntax, l.frame.Info
	if l.changed[decl] == nil {
		l.changed[decl] = map[types.Object]bool{}
		for n := range ast.Preorder(decl.Body) {
			for _, e := range mayChange(info, n) {
				l.changed[decl][info.Uses[baseOf(e)]] = true
			}
		}
	}
	return !l.changed[decl][obj]
}

// mayChange lists the operands that n assigns or takes the address of.
func mayChange(info *types.Info, n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	}
	if operand := addressed(info, n); operand != nil {
		return []ast.Expr{operand}
	}
	return nil
}

// addressed returns the operand whose address n may take, or nil.
func addressed(info *types.Info, n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.SliceExpr:
		return n.X
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return n.X
		}
	case *ast.SelectorExpr:
		if s := info.Selections[n]; s != nil && s.Kind() == types.MethodVal && isPointer(s.Obj().(*types.Func).Signature().Recv().Type()) {
			return n.X
		}
	}
	return nil
}

// baseOf returns the x of x.f[i].g, or nil.
func baseOf(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return baseOf(e.X)
	case *ast.IndexExpr:
		return baseOf(e.X)
	}
	return nil
}
