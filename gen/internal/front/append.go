package front

import (
	"go/ast"
	"go/types"
	"math"
	"slices"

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
	// Headers in memory may be one, so they count together.
	most := map[*types.Var]int{}
	variable := func(e Exit) *types.Var {
		if v := l.variableOf(e.Appends); slices.Contains(r.Outputs, v) {
			return v
		}
		return nil
	}
	appends := slices.DeleteFunc(slices.Clone(r.Exits), func(e Exit) bool { return e.Appends == nil })
	for _, e := range appends {
		most[variable(e)] += len(appended(e))
	}
	for _, e := range appends {
		var s []*ir.Value
		if v := variable(e); v != nil {
			s = l.load(l.frame.vars[v]).leaves
		} else {
			s = l.headerToFill(e)
		}
		room := l.DoInt(ir.DivS, l.sub(s[capLeaf], s[lenLeaf]), int64(most[variable(e)]))
		if r.room != nil {
			room = l.Do(ir.MinS, r.room, room)
		}
		r.room = room
	}
	l.at(r.Node.Pos())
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

const movingHeader = "append compiles only for a local slice, or for one behind a pointer that the loop does not change"

// headerToFill returns the leaves of a slice in memory, in front of the loop. It has no room if it lies behind nil.
func (l *lowerer) headerToFill(e Exit) []*ir.Value {
	l.deferred = new([]func())
	p := l.placeOf(e.Appends)
	l.deferred = nil
	l.at(e.Stmt.Pos())
	h, ok := l.headerAt(address{p.root, p.offset})
	if !ok {
		l.refuse(movingHeader)
	}
	l.inRegion.filled = append(l.inRegion.filled, h)
	p = l.placeOfHeader(&resliced{header: h, typ: p.typ})
	return l.loadUnlessNil(p, p.conds[0])
}

// appendInPlace lowers an append that is known to fit. It is checked all the same, since the vectoriser takes the check for the filter's bound.
func (l *lowerer) appendInPlace(e Exit) {
	elements := l.evaluate(appended(e)...)
	l.at(e.Stmt.Pos())
	variable := l.placeOf(e.Appends)
	h, _ := l.headerAt(address{variable.root, variable.offset})
	if !slices.Contains(l.inRegion.Outputs, l.variableOf(e.Appends)) && !slices.Contains(l.inRegion.filled, h) {
		l.refuse(movingHeader)
	}
	old := l.load(variable)
	all, n := l.elements(old), old.leaves[lenLeaf]
	all.length = all.capacity
	l.mayRegrow(all.first.root.Root())
	for _, element := range elements {
		l.check(Site{Kind: Index}, l.Do(ir.LtU, n, all.length), n, all.length)
		l.store(l.element(all, n), element)
		n = l.DoInt(ir.Add, n, 1)
	}
	l.appending = true
	l.store(variable, value{old.typ, values(old.leaves[rootLeaf], old.leaves[offsetLeaf], n, old.leaves[capLeaf])})
	l.appending = false
}
