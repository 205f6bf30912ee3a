package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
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
	if len(s.Lhs) != len(s.Rhs) {
		l.assignValues(s.Lhs, l.evaluate(s.Rhs...))
		return
	}
	l.order(s.Rhs...)
	l.assign(s.Lhs, func(i int) value { return l.expr(s.Rhs[i]) })
}

func (l *lowerer) assignValues(targets []ast.Expr, assigned []value) {
	l.assign(targets, func(i int) value { return assigned[i] })
}

// assignment is one target and its value.
type assignment struct {
	place    // zero if it is blank or declared here
	pos      token.Pos
	checks   []func()
	assigned value
}

// assign finds all the targets and values, then sets or declares the targets from left to right.
// A target that is out of range or behind a nil pointer panics only once those before it are set.
// As the Go compiler does, it starts with the pairs after the first store: a[i], a[j] = a[j], a[i] checks i first.
func (l *lowerer) assign(targets []ast.Expr, valueOf func(i int) value) {
	all := make([]assignment, len(targets))
	find := func(i int) {
		if a, e := &all[i], targets[i]; !isBlank(e) && l.defined(e) == nil {
			l.deferred = &a.checks
			a.place = l.placeOf(e)
			l.deferred, a.pos = nil, l.frame.pos
		}
	}
	early := 1 + slices.IndexFunc(targets[:len(targets)-1], l.isIndirect)
	if early == 0 {
		early = len(targets)
	}
	for i := early; i < len(targets); i++ {
		find(i)
		all[i].assigned = valueOf(i)
	}
	for i := range early {
		l.computeOperands(targets[i])
		all[i].assigned = valueOf(i)
		find(i)
	}
	for i, e := range targets {
		if !isBlank(e) && (i > 0 && all[0].root != nil || i > 1) {
			all[i].assigned = l.snapshot(variableKey{e.Pos(), 1}, all[i].assigned)
		}
	}
	for i, a := range all {
		for _, check := range a.checks {
			check()
		}
		switch e := targets[i]; {
		case slices.Contains(l.frame.current.nils, e):
			l.at(a.pos)
			l.as(a.typ, a.assigned) // which refuses all but nil
		case a.root != nil:
			l.at(a.pos)
			l.store(a.place, a.assigned)
		case !isBlank(e):
			l.at(e.Pos())
			l.declare(l.defined(e), a.assigned)
		}
	}
}

// computeOperands evaluates the parts of a target that do more than select, as the Go compiler does before
// it looks at the value: x[k[i]+1] = y[j] checks i first, and x[k[i]] = y[j] checks j first.
func (l *lowerer) computeOperands(e ast.Expr) {
	if isBlank(e) || l.defined(e) != nil || l.variableOf(e) != nil || l.frame.Info.Types[e].Value != nil {
		return
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		l.computeOperands(e.X)
		l.computeOperands(e.Index)
	case *ast.SelectorExpr:
		l.computeOperands(e.X)
	case *ast.StarExpr:
		l.computeOperands(e.X)
	default:
		l.frame.ordered[e] = l.expr(e)
	}
}

// isIndirect reports whether a target lies behind a pointer or a slice, or in a package variable.
func (l *lowerer) isIndirect(target ast.Expr) bool {
	if v := l.variableOf(target); v != nil {
		return v.Kind() == types.PackageVar
	}
	switch e := ast.Unparen(target).(type) {
	case *ast.IndexExpr:
		return under[*types.Array](l.typeOf(e.X)) == nil || l.isIndirect(e.X)
	case *ast.SelectorExpr:
		return l.frame.Info.Selections[e].Indirect() || l.isIndirect(e.X)
	case *ast.StarExpr:
		return true
	}
	return false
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
	l.computeOperands(target)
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
