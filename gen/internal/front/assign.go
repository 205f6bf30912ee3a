package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

func isBlank(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return e == nil || ok && id.Name == "_"
}

func (l *lowerer) declarations(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		initial := l.evaluate(spec.Values...)
		for i, name := range spec.Names {
			l.at(name.Pos())
			obj, _ := l.frame.Info.Defs[name].(*types.Var)
			if len(initial) > 0 {
				l.declare(obj, initial[i])
			} else {
				l.declare(obj, value{typ: types.Typ[types.UntypedNil]})
			}
		}
	}
}

func (l *lowerer) assignStmt(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		l.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, s.TokPos, s.Rhs[0])
		return
	}
	l.order(s.Lhs...)
	l.assign(s.Lhs, l.evaluate(s.Rhs...))
}

// assign finds all the targets, then sets or declares them from left to right.
// A target that is out of range or behind a nil pointer panics only once those before it are set.
func (l *lowerer) assign(targets []ast.Expr, assigned []value) {
	places, positions := make([]place, len(targets)), make([]token.Pos, len(targets))
	checks := make([][]func(), len(targets))
	for i, e := range targets {
		if isBlank(e) {
			continue
		}
		if l.defined(e) == nil {
			l.deferred = &checks[i]
			places[i] = l.placeOf(e)
			l.deferred = nil
			positions[i] = l.frame.pos
		}
		if i > 0 && places[0].root != nil || i > 1 {
			assigned[i] = l.snapshot(variableKey{e.Pos(), 1}, assigned[i])
		}
	}
	for i, e := range targets {
		for _, check := range checks[i] {
			check()
		}
		if places[i].root != nil {
			l.at(positions[i])
			l.store(places[i], assigned[i])
		} else if !isBlank(e) {
			l.at(e.Pos())
			l.declare(l.defined(e), assigned[i])
		}
	}
}

// raiseDeferred makes the checks that have been put off, since memory is about to be read on the way to a target.
func (l *lowerer) raiseDeferred() {
	waiting := l.deferred
	if waiting == nil {
		return
	}
	pos := l.frame.pos
	l.deferred = nil
	for _, check := range *waiting {
		check()
	}
	l.deferred, *waiting = waiting, nil
	l.at(pos)
}

// defined returns the variable that e declares, or nil.
func (l *lowerer) defined(e ast.Expr) *types.Var {
	id, _ := e.(*ast.Ident)
	v, _ := l.frame.Info.Defs[id].(*types.Var)
	return v
}

// update lowers target op= operand. A nil operand is 1.
func (l *lowerer) update(target ast.Expr, op token.Token, pos token.Pos, operand ast.Expr) {
	l.order(target, operand)
	p := l.placeOf(target)
	x := l.load(p)
	var y value
	if operand == nil {
		y = l.constant(x.typ, constant.MakeInt64(1))
	} else {
		y = l.operand(op, operand)
	}
	l.at(pos)
	l.store(p, l.arithmetic(op, x, y))
}
