package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Continuation is the rest of an iteration, from an exit on. It is one of the scopes that are open there:
// Go declares its variables, runs the scope inside it, and then its Rest.
type Continuation struct {
	Variables []Live
	Constants []ast.Stmt
	Inner     *Continuation
	Rest      []ast.Stmt
	// Breaks says that this is a switch which a break inside it ends.
	Breaks bool

	// Resumes says, of the outermost scope, that control may reach the next iteration.
	Resumes bool
}

// Live is a variable that the assembly has declared, and that Go uses.
type Live struct {
	*types.Var
	IsRead bool
}

func (c *Continuation) live() (all []*types.Var) {
	for ; c != nil; c = c.Inner {
		for _, v := range c.Variables {
			all = append(all, v.Var)
		}
	}
	return all
}

// unwinding builds a continuation from the inside out.
type unwinding struct {
	*planning
	region    *Region
	completes bool
	jumps     []*ast.BranchStmt // out of what is copied so far
	uses      []*ast.Ident
}

// continuationOf returns what Go runs from exit on, or else a node whose statement must be an exit in its place.
func (s *planning) continuationOf(r *Region, exit ast.Stmt) (c *Continuation, obstacle ast.Node) {
	u := &unwinding{planning: s, region: r, completes: true}
	for inner := ast.Node(exit); inner != r.Node; inner = s.parents[inner] {
		outer, level := s.parents[inner], &Continuation{Inner: c}
		following := s.statementsOf(outer)
		at := slices.Index(following, inner.(ast.Stmt))
		level.Constants, following = constantsIn(following[:max(at, 0)]), following[at+1:]
		if inner == exit {
			following = slices.Concat([]ast.Stmt{exit}, following)
		}
		if !u.copy(level, following) || !u.leave(level, outer) {
			return nil, outer
		}
		if obstacle = u.declare(level, outer, inner); obstacle != nil {
			return nil, obstacle
		}
		if len(level.Variables)+len(level.Rest)+len(level.Constants) > 0 || level.Breaks {
			c = level
		}
	}
	c.Resumes = u.completes
	for _, b := range u.jumps {
		if target := s.targets[b]; target != r.Node && holds(r.Node, target.Pos()) {
			return nil, s.parents[exit]
		}
		c.Resumes = c.Resumes || b.Tok == token.CONTINUE && s.targets[b] == r.Node
	}
	return c, nil
}

func constantsIn(list []ast.Stmt) []ast.Stmt {
	return slices.DeleteFunc(slices.Clone(list), func(s ast.Stmt) bool {
		d, ok := s.(*ast.DeclStmt)
		return !ok || d.Decl.(*ast.GenDecl).Tok != token.CONST
	})
}

// copy adds the statements that control reaches. It fails for a label, which a function may declare only once.
func (u *unwinding) copy(level *Continuation, list []ast.Stmt) bool {
	for _, s := range list {
		if u.completes {
			level.Rest, u.completes = append(level.Rest, s), !u.terminates(s)
		}
	}
	for _, s := range slices.Concat(level.Constants, level.Rest) {
		for n := range ast.Preorder(s) {
			switch n := n.(type) {
			case *ast.LabeledStmt:
				return false
			case *ast.Ident:
				u.uses = append(u.uses, n)
			case *ast.BranchStmt:
				if !holds(s, u.targets[n].Pos()) {
					u.jumps = append(u.jumps, n)
				}
			}
		}
	}
	return true
}

// leave steps out of a statement. It fails for an inner loop that would go on.
func (u *unwinding) leave(level *Continuation, outer ast.Node) bool {
	switch {
	case outer == u.region.Node:
	case isLoop(outer):
		return !u.completes
	case isSwitch(outer):
		before := len(u.jumps)
		u.jumps = slices.DeleteFunc(u.jumps, func(b *ast.BranchStmt) bool { return u.targets[b] == outer && b.Tok == token.BREAK && b.Label == nil })
		level.Breaks = len(u.jumps) < before
		u.completes = u.completes || level.Breaks
	}
	return true
}

// declare adds the variables that outer declares in front of inner. It returns the declaration of what Go cannot declare again.
func (u *unwinding) declare(level *Continuation, outer, inner ast.Node) (obstacle ast.Node) {
	if _, isFor := outer.(*ast.ForStmt); isFor && outer == u.region.Node && u.region.Resume != nil {
		return nil // Go has run its init statement
	}
	for _, name := range u.uses {
		object := u.info.Uses[name]
		if object == nil || object.Parent() == nil || object.Pos() < outer.Pos() || object.Pos() >= inner.Pos() {
			continue
		}
		switch object := object.(type) {
		case *types.Const, *types.Label:
		case *types.Var:
			if !u.canSpell(object.Type(), u.region.site()) {
				return u.variables[object].name
			}
			i := slices.IndexFunc(level.Variables, func(v Live) bool { return v.Var == object })
			if i < 0 {
				i, level.Variables = len(level.Variables), append(level.Variables, Live{Var: object})
			}
			level.Variables[i].IsRead = level.Variables[i].IsRead || !u.isOnlyAssigned(name)
		default:
			return outer
		}
	}
	return nil
}

// isOnlyAssigned reports whether the Go compiler may find that name, by itself, is no use of its variable.
func (f *flow) isOnlyAssigned(name *ast.Ident) bool {
	e := ast.Expr(name)
	for paren, ok := f.parents[e].(*ast.ParenExpr); ok; paren, ok = f.parents[e].(*ast.ParenExpr) {
		e = paren
	}
	return slices.Contains(assignedBy(f.parents[e]), e)
}
