package front

import (
	"cmp"
	"go/ast"
	"go/token"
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

// fill is an append to a slice in memory.
type fill struct {
	*instance
	stmt     ast.Stmt
	resliced resliced
	elements int
}

// appendOf returns the call in s = append(s, x, y), which may be one pair of a tuple assignment, and the number of that pair.
// Here s is a variable, or a path of fields and pointers from one. For other statements it returns nil.
func appendOf(info *types.Info, s ast.Stmt) (call *ast.CallExpr, pair int) {
	a, ok := s.(*ast.AssignStmt)
	if !ok || a.Tok != token.ASSIGN || len(a.Lhs) != len(a.Rhs) {
		return nil, 0
	}
	for i, target := range a.Lhs {
		call, ok := ast.Unparen(a.Rhs[i]).(*ast.CallExpr)
		if !ok || call.Ellipsis.IsValid() || len(call.Args) < 2 || PathFrom(target) == nil {
			continue
		}
		name, _ := ast.Unparen(call.Fun).(*ast.Ident)
		if info.Uses[name] == types.Universe.Lookup("append") && types.ExprString(target) == types.ExprString(call.Args[0]) {
			return call, i
		}
	}
	return nil, 0
}

// AppendedTo returns the slice that s extends in a way that may compile, or nil.
func AppendedTo(info *types.Info, s ast.Stmt) ast.Expr {
	if call, _ := appendOf(info, s); call != nil {
		return call.Args[0]
	}
	return nil
}

// appended returns the elements that s appends.
func (l *lowerer) appended(s ast.Stmt) []ast.Expr {
	call, _ := appendOf(l.frame.Info, s)
	return call.Args[1:]
}

// PathFrom returns the p of p, *p or p.f.g, or nil.
func PathFrom(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.StarExpr:
		return PathFrom(e.X)
	case *ast.SelectorExpr:
		return PathFrom(e.X)
	}
	return nil
}

// measureRoom sets the region's room and tight.
func (l *lowerer) measureRoom() {
	r := l.inRegion
	limit := func(slice []*ir.Value, elements int) {
		room := l.DoInt(ir.DivS, l.sub(slice[capLeaf], slice[lenLeaf]), int64(elements))
		r.room = l.Do(ir.MinS, cmp.Or(r.room, room), room)
	}
	for _, v := range r.Outputs {
		elements := 0
		for _, e := range r.Exits {
			if e.Appends != nil && l.variableOf(e.Appends) == v {
				elements += len(l.appended(e.Stmt))
			}
		}
		if elements > 0 {
			limit(l.load(l.frame.vars[v]).leaves, elements)
		}
	}
	elements := 0 // slices in memory may be one, so they count together
	for _, f := range l.facts.fills {
		elements += f.elements
	}
	for _, f := range l.facts.fills {
		p := l.placeOfHeader(&f.resliced)
		limit(l.loadUnlessNil(p, p.conds[0]), elements)
	}
	r.tight = l.Bool(false)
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

// appendOrLeave lowers an append, and then the rest of its block. If the slice is nearly full it leaves instead.
func (l *lowerer) appendOrLeave(s ast.Stmt, leave, rest func()) {
	if l.inRegion.Resume == nil || len(l.loops) > 1 {
		l.refuse("append compiles only in a loop that Go can come back to, and not in one inside that")
	}
	l.branch(l.inRegion.tight, ir.Branch, leave, func() {}, func() {
		l.appendInPlace(s.(*ast.AssignStmt))
		rest()
	})
}

func (l *lowerer) noteFill(s ast.Stmt, p place) {
	h, ok := l.headerAt(address{p.root, p.offset})
	if !ok {
		l.refuse("append compiles only for a variable around the loop, or for a slice behind a pointer that the loop does not change")
	}
	f := fill{l.frame.instance, s, resliced{header: h, typ: p.typ}, len(l.appended(s))}
	if !slices.Contains(l.facts.fills, f) {
		l.facts.fills, l.mustRetry = append(l.facts.fills, f), true
	}
}

// appendInPlace lowers a statement with an append that is known to fit. Like any call, that runs before the other operands are read.
func (l *lowerer) appendInPlace(s *ast.AssignStmt) {
	call, pair := appendOf(l.frame.Info, s)
	l.order(slices.Concat(s.Lhs, s.Rhs[:pair])...)
	extended := l.extendSlice(s, call.Args[0])
	l.frame.ordered[call], l.extended = extended, extended.leaves
	l.assignStmt(s)
	l.extended = nil
}

// extendSlice stores the elements that s appends to target, and returns the longer slice.
// Each store is checked all the same, since the vectoriser takes the check for the filter's bound.
func (l *lowerer) extendSlice(s ast.Stmt, target ast.Expr) value {
	elements := l.evaluate(l.appended(s)...)
	for i := 1; i < len(elements); i++ { // it may lie where one before it goes
		elements[i] = l.snapshot(variableKey{l.appended(s)[i].Pos(), -5}, elements[i])
	}
	variable := l.placeOf(target)
	l.at(s.Pos())
	if !slices.ContainsFunc(l.inRegion.Exits, func(e Exit) bool { return e.Stmt == s }) || !slices.Contains(l.inRegion.Outputs, l.variableOf(target)) {
		l.noteFill(s, variable)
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
	return value{old.typ, values(old.leaves[rootLeaf], old.leaves[offsetLeaf], n, old.leaves[capLeaf])}
}
