package outline

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
)

// eachStatement visits the statements of a loop's body that are not in a literal, nor in one for which visit returns false.
func eachStatement(loop ast.Node, visit func(ast.Stmt) bool) {
	ast.Inspect(bodyOf(loop), func(n ast.Node) bool {
		s, ok := n.(ast.Stmt)
		return ok && visit(s)
	})
}

// addJumps makes an exit of each statement that leaves the loop other than by its end, and of each append that a filter makes.
func (s *planning) addJumps(r *Region) *ir.Error {
	if r.Statement == nil {
		return nil
	}
	if s.isJumpedTo(r.Statement, token.GOTO) {
		return ir.Errorf(r.Node.Pos(), "a goto leads to this loop: label a statement in front of it instead")
	}
	eachStatement(r.Node, func(stmt ast.Stmt) bool {
		_, returns := stmt.(*ast.ReturnStmt)
		jump, jumps := stmt.(*ast.BranchStmt)
		if r.LeavesToGo(stmt) {
			return false
		}
		if returns || jumps && !holds(r.Node, s.targets[jump].Pos()) {
			r.Exits = append(r.Exits, s.exitAt(s.exitAround(r, stmt), nil))
		} else if v := s.appendedBy(r, stmt); v != nil {
			r.Exits = append(r.Exits, s.exitAt(stmt, v))
		}
		return true
	})
	return nil
}

func (s *planning) exitAt(stmt ast.Stmt, appends ast.Expr) front.Exit {
	return front.Exit{Stmt: stmt, End: s.parents[stmt].End(), Appends: appends}
}

// appendedBy returns the s of s = append(s, x, y), if an iteration runs that at most once.
func (s *planning) appendedBy(r *Region, stmt ast.Stmt) ast.Expr {
	target := front.AppendedTo(s.info, stmt)
	if target == nil || r.Resume == nil || s.exitAround(r, stmt) != stmt || s.loopAround(stmt) != r.Node {
		return nil
	}
	return target
}

func (f *flow) loopAround(n ast.Node) ast.Node {
	for n = f.parents[n]; n != nil && !isLoop(n); {
		n = f.parents[n]
	}
	return n
}

// exitAround returns the innermost statement at or around n at which Go can take over, or nil if that is the whole loop.
func (s *planning) exitAround(r *Region, n ast.Node) (found ast.Stmt) {
	for ; n != r.Node; n = s.parents[n] {
		stmt, _ := n.(ast.Stmt)
		chain, _ := s.parents[n].(*ast.IfStmt)
		_, isLiteral := n.(*ast.FuncLit)
		switch {
		case isLiteral:
			found = nil
		case found != nil || stmt == nil:
		case slices.Contains(s.statementsOf(s.parents[n]), stmt), chain != nil && chain.Else == stmt:
			found = stmt
		}
	}
	return found
}

// addExit leaves to Go the statement that a refusal is about. It reports whether the loop is still worth a try.
func (s *planning) addExit(r *Region, refusal *ir.Error) bool {
	if r.Statement == nil {
		return false
	}
	// Other is the call in this function, if the refusal is about an inlined one.
	for _, pos := range []token.Pos{refusal.Other, refusal.Pos} {
		if body := bodyOf(r.Node); holds(body, pos) {
			innermost := ast.Node(body)
			ast.Inspect(body, func(n ast.Node) bool {
				if n != nil && holds(n, pos) {
					innermost = n
				}
				return innermost == n
			})
			return s.retry(r, innermost, refusal) || s.leaveToGo(r, innermost, refusal)
		}
	}
	return false
}

// retry lets the calls of the statement around n give up, unless that has been tried.
func (s *planning) retry(r *Region, n ast.Node, reason *ir.Error) bool {
	stmt := s.exitAround(r, n)
	if stmt == nil || r.Reasons[stmt] != nil || r.LeavesToGo(stmt) || r.leavesEarly && !s.alwaysRuns(r, stmt) {
		return false
	}
	exit := s.exitAt(stmt, nil)
	exit.Retries = true
	r.add(exit, reason)
	return true
}

func (r *Region) add(exit front.Exit, reason *ir.Error) {
	r.Exits = slices.DeleteFunc(r.Exits, func(e front.Exit) bool { return e.Stmt == exit.Stmt || exit.Covers(e.Stmt.Pos()) })
	r.Exits, r.Reasons[exit.Stmt] = append(r.Exits, exit), reason
	slices.SortFunc(r.Exits, func(a, b front.Exit) int { return int(a.Stmt.Pos() - b.Stmt.Pos()) })
}

// leaveToGo makes an exit of the innermost statement around n that is not yet wholly left to Go.
func (s *planning) leaveToGo(r *Region, n ast.Node, reason *ir.Error) bool {
	stmt := s.exitAround(r, n)
	for _, e := range r.Exits {
		if stmt != nil && e.Covers(stmt.Pos()) {
			stmt = s.exitAround(r, s.parents[e.Stmt])
		}
	}
	if stmt == nil || s.alwaysRuns(r, stmt) {
		return false
	}
	r.add(s.exitAt(stmt, nil), reason)
	return true
}

// alwaysRuns reports whether every iteration that is followed by another reaches stmt.
func (s *planning) alwaysRuns(r *Region, stmt ast.Stmt) bool {
	for n := s.parents[stmt]; n != r.Node; n = s.parents[n] {
		if _, isBlock := n.(*ast.BlockStmt); !isBlock {
			return false
		}
	}
	return !slices.ContainsFunc(s.jumps[r.Node.(ast.Stmt)], func(b *ast.BranchStmt) bool { return b.Tok == token.CONTINUE && b.Pos() < stmt.Pos() })
}

// continueExits sets what Go runs after each exit. One from which Go cannot go on moves to a statement around it.
func (s *planning) continueExits(r *Region) *ir.Error {
	r.Continuations = nil
	for i, e := range r.Exits {
		c, obstacle := s.continuationOf(r, e.Stmt)
		reason := r.Reasons[e.Stmt]
		if reason == nil {
			reason = ir.Errorf(e.Stmt.Pos(), "Go cannot take over the loop at this statement")
		}
		if obstacle != nil {
			if !s.leaveToGo(r, obstacle, reason) {
				return reason
			}
			return s.continueExits(r)
		}
		if c.Resumes && r.Resume == nil {
			return reason
		}
		r.Exits[i].Live, r.Continuations = c.live(), append(r.Continuations, c)
	}
	return nil
}
