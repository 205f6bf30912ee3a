package outline

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/pass/vectorize"
)

// Count is a guess of a loop's length, which Go makes to keep short loops to itself: the loop gains if To - From is at least Least.
// Either way the results are the same, so it may be wrong. It has no effects, and panics only where the loop's start would.
type Count struct {
	From, To ast.Expr // integers; From may be nil for 0
	OfLength bool     // To stands for its length
	Least    int64
}

// shortest returns the fewest iterations that repay a call of assembly. The vector loop repays its own start after
// minIterations, so that is greater for a cheaper body. The call costs about twice as much again.
func shortest(minIterations int) int64 { return int64(max(min(3*minIterations, 32), minIterations, 8)) }

// countOf returns nil for a nest, and for a loop that is slow in Go at any length.
func (s *planning) countOf(r *Region) *Count {
	i := slices.IndexFunc(r.Reports, func(report vectorize.Report) bool { return report.Pos == r.Node.Pos() })
	if i < 0 || len(r.Reports) > 1 || r.Reports[i].Lanes == 1 || s.KeepsAll {
		return nil
	}
	least := shortest(r.Reports[i].MinIterations)
	switch loop := r.Node.(type) {
	case *ast.RangeStmt:
		if r.Resume != nil {
			return &Count{Least: least}
		}
		t := s.concrete[0](s.info.TypeOf(loop.X))
		if _, isFunction := t.Underlying().(*types.Signature); !isFunction && !isPointer(t) && !s.isArray(loop.X) && s.isPlain(loop.X) && !s.isConstant(loop.X) {
			return &Count{To: loop.X, OfLength: !isInteger(t), Least: least}
		}
	case *ast.ForStmt:
		return s.distance(r, loop, least*s.stepOf(loop.Post))
	}
	return nil
}

// distance reads a condition such as i+4 <= len(x), and leaves out its constants.
func (s *planning) distance(r *Region, loop *ast.ForStmt, least int64) *Count {
	test, ok := ast.Unparen(loop.Cond).(*ast.BinaryExpr)
	for ok && test.Op == token.LAND {
		test, ok = ast.Unparen(test.X).(*ast.BinaryExpr)
	}
	if !ok || !isInteger(s.info.TypeOf(test.X)) {
		return nil
	}
	from, to := test.X, test.Y
	switch test.Op {
	case token.LSS, token.LEQ:
	case token.GTR, token.GEQ:
		from, to = to, from
	default:
		return nil
	}
	if r.Resume == nil && loop.Init != nil {
		init, ok := loop.Init.(*ast.AssignStmt)
		if !ok || init.Tok != token.DEFINE && init.Tok != token.ASSIGN || len(init.Lhs) != len(init.Rhs) || !s.arePlain(init.Rhs...) {
			return nil
		}
		from, to = s.initially(from, init), s.initially(to, init)
	}
	if from == nil || to == nil || !s.arePlain(from, to) || s.isConstant(from) && s.isConstant(to) {
		return nil
	}
	if v := s.info.Types[from].Value; v != nil && constant.Sign(v) == 0 {
		from = nil
	}
	return &Count{From: from, To: to, Least: least}
}

// initially returns about what e is once init has run, or nil.
func (s *planning) initially(e ast.Expr, init *ast.AssignStmt) ast.Expr {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && (sum.Op == token.ADD || sum.Op == token.SUB) && s.isConstant(sum.Y) && !s.isConstant(sum) {
		e = sum.X
	}
	for i, target := range init.Lhs {
		name, ok := target.(*ast.Ident)
		if !ok {
			return nil
		}
		for n := range ast.Preorder(e) {
			if used, ok := n.(*ast.Ident); ok && s.info.Uses[used] == s.info.ObjectOf(name) {
				if used == ast.Unparen(e) {
					return init.Rhs[i]
				}
				return nil
			}
		}
	}
	return e
}

func (s *planning) stepOf(post ast.Stmt) int64 {
	if a, ok := post.(*ast.AssignStmt); ok && (a.Tok == token.ADD_ASSIGN || a.Tok == token.SUB_ASSIGN) && s.isConstant(a.Rhs[0]) && s.isPlain(a.Rhs[0]) {
		step, _ := constant.Int64Val(constant.ToInt(s.info.Types[a.Rhs[0]].Value))
		return max(step, 1)
	}
	return 1
}

func (s *planning) isConstant(e ast.Expr) bool { return s.info.Types[e].Value != nil }

func isInteger(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}

func (s *planning) arePlain(all ...ast.Expr) bool {
	return !slices.ContainsFunc(all, func(e ast.Expr) bool { return !s.isPlain(e) })
}

// isPlain reports whether e is cheap, and can do nothing but follow a nil pointer. Its constants fit any int.
func (s *planning) isPlain(e ast.Expr) bool {
	if v := s.info.Types[e].Value; v != nil {
		n, exact := constant.Int64Val(constant.ToInt(v))
		return exact && -math.MaxInt32 < n && n < math.MaxInt32
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return true
	case *ast.SelectorExpr:
		return s.isPlain(e.X)
	case *ast.BinaryExpr:
		safe := e.Op == token.ADD || e.Op == token.SUB || e.Op == token.MUL || s.isConstant(e.Y)
		return safe && s.arePlain(e.X, e.Y)
	case *ast.CallExpr:
		converts := s.info.Types[e.Fun].IsType() && isInteger(s.info.TypeOf(e))
		return (converts || s.isBuiltin(e, "len") || s.isBuiltin(e, "min")) && s.arePlain(e.Args...)
	}
	return false
}
