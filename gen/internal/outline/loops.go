package outline

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
)

// newLoop returns the region that runs a loop from its start.
func (s *planning) newLoop(loop ast.Stmt) *Region {
	r := &Region{Region: front.Region{Node: loop}, Statement: loop, Jumps: s.jumps[loop], Reasons: map[ast.Stmt]*ir.Error{}, Endless: s.terminates(loop)}
	if labeled, ok := s.parents[loop].(*ast.LabeledStmt); ok {
		r.Statement, r.Label = labeled, labeled.Label.Name
	}
	return r
}

// resumed returns the region that enters a loop between its iterations, or nil if Go cannot say where it has got to.
func (s *planning) resumed(loop ast.Stmt) *Region {
	r := s.newLoop(loop)
	r.Resume = &front.Resume{}
	rangeStmt, isRange := loop.(*ast.RangeStmt)
	if !isRange {
		if slices.ContainsFunc(assignedBy(loop.(*ast.ForStmt).Init), s.keeps) {
			return nil
		}
		return r
	}
	r.Ranged, r.Resume.Key, r.Resume.Value = rangeStmt.X, rangeStmt.Key, rangeStmt.Value
	if call, ok := ast.Unparen(r.Ranged).(*ast.CallExpr); ok && s.calleeOf(call) != nil && len(call.Args) == 1 {
		switch s.calleeOf(call).FullName() {
		case "slices.Values":
			r.Ranged, r.Resume.Key, r.Resume.Value = call.Args[0], nil, rangeStmt.Key
		case "slices.All":
			r.Ranged = call.Args[0]
		}
	}
	t := types.Default(s.info.TypeOf(r.Ranged))
	if !s.isIndexed(t) || !s.canSpell(t, loop) || s.keeps(rangeStmt.Key) || s.keeps(rangeStmt.Value) {
		return nil
	}
	if name, _ := r.Resume.Value.(*ast.Ident); (s.isArray(r.Ranged) || isPointer(t)) && (r.Resume.Value == nil || name != nil && name.Name == "_") {
		t = types.Typ[types.Int] // its length, for which Go does not evaluate it
	}
	r.Resume.Operand = types.NewParam(r.Ranged.Pos(), s.Package, "elements", t)
	r.Resume.Index = types.NewParam(rangeStmt.Range, s.Package, "next", types.Typ[types.Int])
	return r
}

// isIndexed reports whether a range over t can be written with an index of type int.
func (s *planning) isIndexed(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return t == types.Typ[types.Int] || u.Info()&types.IsString != 0
	case *types.Slice, *types.Array, *types.Pointer:
		return true
	case *types.Interface: // a range over a type parameter needs one underlying type
		_, isSlice := s.concrete[0](t).Underlying().(*types.Slice)
		return isSlice
	}
	return false
}

// keeps reports whether a variable that a loop declares may outlive its iteration. Whether they all share it depends on the version of Go.
func (s *planning) keeps(e ast.Expr) bool {
	name, _ := e.(*ast.Ident)
	v, declared := s.info.Defs[name].(*types.Var)
	return declared && (s.variables[v].addressed || s.variables[v].observed)
}
