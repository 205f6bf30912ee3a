package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// usage is what a function does with one of its variables.
type usage struct {
	name      *ast.Ident
	value     ast.Expr // that it is declared with
	assigned  bool     // after that
	addressed bool
	// observed says that it may be read after a panic: a literal has captured it, or it is a result of a function that may recover.
	observed bool
}

// maxCopied is the size in bytes above which a variable that a region changes stays where it is.
const maxCopied = 256

func (s *planning) findUsage() map[*types.Var]*usage {
	all := map[*types.Var]*usage{}
	of := func(v *types.Var) *usage {
		if all[v] == nil {
			all[v] = &usage{}
		}
		return all[v]
	}
	recovers := false
	for n := range ast.Preorder(s.Syntax) {
		for _, e := range assignedBy(n) {
			of(s.ownerOf(e)).assigned = true
		}
		of(s.ownerOf(s.addressedBy(n))).addressed = true
		switch n := n.(type) {
		case *ast.DeferStmt:
			recovers = recovers || mayRecover(s.calleeOf(n.Call))
		case *ast.CaseClause:
			if v, ok := s.info.Implicits[n].(*types.Var); ok { // each clause of a type switch has its own
				of(v).name = s.parents[s.parents[n]].(*ast.TypeSwitchStmt).Assign.(*ast.AssignStmt).Lhs[0].(*ast.Ident)
			}
		case *ast.Ident:
			if v, ok := s.info.Defs[n].(*types.Var); ok {
				of(v).name, of(v).value = n, s.initialValue(n)
			} else if v := s.variableOf(n); v != nil && v.Pos() < s.literalAround(n) {
				of(v).observed = true
			}
		}
	}
	for v, u := range all {
		u.observed = u.observed || v != nil && v.Kind() == types.ResultVar && recovers
	}
	return all
}

// mayRecover is false for what is mostly deferred: the methods of package sync's own types. The callee is nil if it is not known.
func mayRecover(callee *types.Func) bool {
	return callee == nil || !strings.HasPrefix(callee.FullName(), "(*sync.")
}

func (f *flow) literalAround(n ast.Node) token.Pos {
	for ; n != nil; n = f.parents[n] {
		if _, ok := n.(*ast.FuncLit); ok {
			return n.Pos()
		}
	}
	return token.NoPos
}

func (f *flow) initialValue(name *ast.Ident) ast.Expr {
	switch d := f.parents[name].(type) {
	case *ast.AssignStmt:
		if len(d.Lhs) == len(d.Rhs) {
			return d.Rhs[slices.Index(d.Lhs, ast.Expr(name))]
		}
	case *ast.ValueSpec:
		if len(d.Names) == len(d.Values) {
			return d.Values[slices.Index(d.Names, name)]
		}
	}
	return nil
}

func assignedBy(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	}
	return nil
}

// addressedBy returns the operand whose address n takes, or nil.
func (s *planning) addressedBy(n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return n.X
		}
	case *ast.SliceExpr:
		if s.isArray(n.X) {
			return n.X
		}
	case *ast.SelectorExpr:
		method := s.info.Selections[n]
		if method != nil && method.Kind() == types.MethodVal && isPointer(method.Obj().(*types.Func).Signature().Recv().Type()) && !isPointer(method.Recv()) {
			return n.X
		}
	}
	return nil
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// isArray reports whether e is an array in some instance.
func (s *planning) isArray(e ast.Expr) bool {
	return slices.ContainsFunc(s.concrete, func(concrete func(types.Type) types.Type) bool {
		_, ok := concrete(s.info.TypeOf(e)).Underlying().(*types.Array)
		return ok
	})
}

// variableOf returns the local variable that e uses by name, or nil.
func (f *flow) variableOf(e ast.Expr) *types.Var {
	name, _ := ast.Unparen(e).(*ast.Ident)
	if v, ok := f.info.Uses[name].(*types.Var); ok && !v.IsField() && v.Kind() != types.PackageVar {
		return v
	}
	return nil
}

// ownerOf returns the local variable that e is, or is a part of, or nil.
func (s *planning) ownerOf(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if field := s.info.Selections[e]; field != nil && !field.Indirect() {
			return s.ownerOf(e.X)
		}
	case *ast.IndexExpr:
		if s.isArray(e.X) {
			return s.ownerOf(e.X)
		}
	}
	return s.variableOf(e)
}

// bind finds the variables that r takes from around it, and how each is passed. It returns the appends that it cannot serve.
func (s *planning) bind(r *Region) (doubtful []ast.Stmt) {
	r.Inputs, r.Outputs, r.Shared, r.Lent, r.Constants = nil, nil, nil, nil, nil
	free, changes := s.freeVariables(r)
	for _, v := range free {
		switch u := s.variables[v]; {
		case slices.ContainsFunc(r.Constants, func(c front.NamedFunction) bool { return c.Name == v }):
		case !s.canPass(r, v):
		case r.Parallel && changes[v] > 0 && !u.addressed && !u.observed && !s.hasNilWord(v) && (s.holdsArray(v) || !s.isCopied(v)):
			r.Shared, r.Lent = append(r.Shared, v), append(r.Lent, v)
		case u.addressed || s.hasNilWord(v) || changes[v] > 0 && (u.observed || !s.isCopied(v)):
			r.Shared = append(r.Shared, v)
		case changes[v] > 0:
			r.Inputs, r.Outputs = append(r.Inputs, v), append(r.Outputs, v)
		default:
			r.Inputs = append(r.Inputs, v)
		}
	}
	for _, v := range s.measured(r) {
		if !slices.Contains(free, v) {
			r.Shared = append(r.Shared, v)
		}
	}
	if r.Resume != nil && r.Resume.Operand != nil {
		r.Inputs = append(r.Inputs, r.Resume.Operand, r.Resume.Index)
	}
	// The room in a slice is measured once, so only the appends may change it.
	for _, e := range r.Exits {
		changes[s.variableOf(e.Appends)]--
	}
	for _, e := range r.Exits {
		if v := s.variableOf(e.Appends); changes[v] > 0 && slices.Contains(r.Outputs, v) {
			doubtful = append(doubtful, e.Stmt)
		}
	}
	return doubtful
}

// freeVariables returns those that the assembly uses and does not declare, and how many places assign each. It sets r.Constants.
func (s *planning) freeVariables(r *Region) (free []*types.Var, changes map[*types.Var]int) {
	changes = map[*types.Var]int{}
	if r.Resume != nil && r.Resume.Operand != nil {
		for _, e := range assignedBy(r.Node) {
			changes[s.ownerOf(e)]++
		}
	}
	for i := 0; i < len(r.Parts()); i++ {
		ast.Inspect(r.Parts()[i], func(n ast.Node) bool {
			if r.LeavesToGo(n) {
				return false
			}
			for _, e := range assignedBy(n) {
				changes[s.ownerOf(e)]++
			}
			name, _ := n.(*ast.Ident)
			if v := s.variableOf(name); v != nil && !s.declares(r, v) && !slices.Contains(free, v) {
				free = append(free, v)
				if s.isConstantFunction(v) {
					r.Constants = append(r.Constants, front.NamedFunction{Name: v, Value: s.variables[v].value})
				}
			}
			return true
		})
	}
	slices.SortFunc(r.Constants, func(a, b front.NamedFunction) int { return int(a.Name.Pos() - b.Name.Pos()) })
	return free, changes
}

func (s *planning) declares(r *Region, v *types.Var) bool {
	return slices.ContainsFunc(r.Parts(), func(part ast.Node) bool { return holds(part, v.Pos()) })
}

func (s *planning) isConstantFunction(v *types.Var) bool {
	u := s.variables[v]
	if u == nil { // the variable of a clause of a type switch
		s.variables[v] = &usage{}
		return false
	}
	if u.value == nil || u.assigned || u.addressed {
		return false
	}
	_, isLiteral := ast.Unparen(u.value).(*ast.FuncLit)
	declared := s.functionOf(u.value)
	return isLiteral || declared != nil && declared.Signature().Recv() == nil
}

func (s *planning) hasNilWord(v *types.Var) bool {
	return slices.ContainsFunc(s.concrete, func(concrete func(types.Type) types.Type) bool { return front.HasNilWord(concrete(v.Type())) })
}

// isCopied reports whether v can be passed in and returned, in each instance.
func (s *planning) isCopied(v *types.Var) bool {
	return !slices.ContainsFunc(s.concrete, func(concrete func(types.Type) types.Type) bool {
		t := concrete(v.Type())
		return !s.compiler.CanReturn(t) || load.Sizes.Sizeof(t) > maxCopied
	})
}

// measured returns the variables around r from whose types it takes constants, as by len(array), itself or through local declarations.
// They are passed even if nothing else uses them, so that the twin asserts their types.
func (s *planning) measured(r *Region) (all []*types.Var) {
	parts := r.Parts()
	for i := 0; i < len(parts); i++ {
		ast.PreorderStack(parts[i], nil, func(n ast.Node, stack []ast.Node) bool {
			name, _ := n.(*ast.Ident)
			switch object := s.info.Uses[name].(type) {
			case *types.Const, *types.TypeName:
				if d := s.declarations[object]; d != nil && !slices.Contains(parts, d) {
					parts = append(parts, d)
				}
			case *types.Var:
				inConstant := slices.ContainsFunc(stack, func(n ast.Node) bool { e, _ := n.(ast.Expr); return s.isConstant(e) })
				if inConstant && s.variableOf(name) != nil && !s.declares(r, object) && !slices.Contains(all, object) {
					all = append(all, object)
				}
			}
			return !r.LeavesToGo(n)
		})
	}
	return all
}
