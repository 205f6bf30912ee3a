package front

import (
	"go/ast"
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Only Go can make a slice grow. A region that appends makes as many iterations as are sure to fit, and pauses.
// If those are few, it leaves each append to Go instead, so that a loop that seldom appends still runs in long stretches.
// Either way no exit depends on the length of the slice, and the vectoriser sees a filter.

// leastRoom is the fewest iterations that are worth a pause.
const leastRoom = 32

func appended(e Exit) []ast.Expr {
	return ast.Unparen(e.Stmt.(*ast.AssignStmt).Rhs[0]).(*ast.CallExpr).Args[1:]
}

// measureRoom sets the region's room and tight.
func (l *lowerer) measureRoom() {
	r := l.inRegion
	for _, v := range r.Outputs {
		most := 0
		for _, e := range r.Exits {
			if e.Appends == v {
				most += len(appended(e))
			}
		}
		if most == 0 {
			continue
		}
		s := l.load(l.frame.vars[v]).leaves
		room := l.DoInt(ir.DivS, l.sub(s[capLeaf], s[lenLeaf]), int64(most))
		if r.room != nil {
			room = l.Do(ir.MinS, r.room, room)
		}
		r.room = room
	}
	if r.room == nil {
		return
	}
	least := l.Int(leastRoom)
	if r.Resume.Operand != nil {
		_, from, to := l.resumedRange(r.Resume)
		least = l.Do(ir.MinS, least, l.sub(to, from))
	}
	r.tight = l.Do(ir.LtS, r.room, least)
	r.room = l.Do(ir.Select, r.tight, l.Int(math.MaxInt64), r.room)
}

// appendInPlace lowers an append that is known to fit. It is checked all the same, since the vectoriser takes the check for the filter's bound.
func (l *lowerer) appendInPlace(e Exit) {
	elements := l.evaluate(appended(e)...)
	l.at(e.Stmt.Pos())
	variable := l.placeOf(e.Stmt.(*ast.AssignStmt).Lhs[0])
	old := l.load(variable)
	all, n := l.elements(old), old.leaves[lenLeaf]
	all.length = all.capacity
	l.mayRegrow(all.first.root.Root())
	for _, element := range elements {
		l.check(Site{Kind: Index}, l.Do(ir.LtU, n, all.length), n, all.length)
		l.store(l.element(all, n), element)
		n = l.DoInt(ir.Add, n, 1)
	}
	l.store(variable, value{old.typ, values(old.leaves[rootLeaf], old.leaves[offsetLeaf], n, old.leaves[capLeaf])})
}
