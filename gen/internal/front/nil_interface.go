package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Compiled code can make no interface but nil, and reads none from memory. So one in its own variables is nil, and has no leaves.
// That is enough for a function that returns an error only on a path at which it gives up.

func isInterface(t types.Type) bool { return under[*types.Interface](t) != nil }

// holdable is usable for the type of a variable.
func (l *lowerer) holdable(t types.Type) *layout {
	if isInterface(t) && l.inRegion != nil {
		return l.layoutOf(t)
	}
	return l.usable(t)
}

// isNilInterface reports whether p is a whole variable that can hold nothing else.
func (l *lowerer) isNilInterface(p place) bool {
	variable := l.locals[p.root.Root()]
	return isInterface(p.typ) && variable != nil && variable.isInterface
}

// HasNilWord reports whether compiled code can do nothing with a t from Go's memory but see whether its first word is nil.
func HasNilWord(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Interface, *types.Signature, *types.Map, *types.Chan:
		return true
	}
	return false
}

// comparedWithNil returns the x of x == nil or x != nil if it HasNilWord, or else nil.
func (l *lowerer) comparedWithNil(e *ast.BinaryExpr) ast.Expr {
	for _, pair := range [][2]ast.Expr{{e.X, e.Y}, {e.Y, e.X}} {
		if l.frame.Info.Types[pair[1]].IsNil() && HasNilWord(l.typeOf(pair[0])) && l.Func.Kernel == nil {
			return pair[0]
		}
	}
	return nil
}

func (l *lowerer) isNil(e ast.Expr) *ir.Value {
	none := value{typ: types.Typ[types.UntypedNil]}
	p, ok := l.location(e)
	switch {
	case !ok:
		return l.compare(token.EQL, l.expr(e), none)
	case l.locals[p.root.Root()] != nil:
		return l.compare(token.EQL, l.load(p), none)
	}
	p.typ = types.Typ[types.Uintptr]
	return l.DoInt(ir.Eq, l.load(p).one(), 0)
}

// replacesInterface returns whether s assigns a variable around the region that holds an interface other than nil.
// Only Go can do that. Otherwise the store of nil is no change, and is left out.
func (l *lowerer) replacesInterface(s ast.Stmt) *ir.Value {
	if chain, ok := s.(*ast.IfStmt); ok {
		s = chain.Init
	}
	replaces := l.Bool(false)
	if assignment, ok := s.(*ast.AssignStmt); ok {
		for _, target := range assignment.Lhs {
			v := l.variableOf(target)
			if _, isOwn := l.frame.vars[v]; v != nil && !isOwn && isInterface(l.concrete(v.Type())) {
				replaces = l.or(replaces, l.not(l.isNil(target)))
				l.frame.current.nils = append(l.frame.current.nils, target)
			}
		}
	}
	return replaces
}
