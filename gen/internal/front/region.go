package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Region is one loop or call in a function whose other parts Go runs. It is lowered as a function of the variables around it.
type Region struct {
	Node   ast.Node
	Label  string       // of a loop
	Values []*types.Var // the results of a call
	// Inputs are passed by value, and the Outputs among them are returned.
	Inputs, Outputs []*types.Var
	// Shared are passed by address, as package variables are, since something else may see them change.
	Shared    []*types.Var
	Constants []NamedFunction // in the order of the source
	Exits     []Exit
	// Resume is set if the loop is entered between two iterations. Otherwise the assembly runs it from its start.
	Resume *Resume
	// Parallel says that the loop has //lanes:parallel. It then has no Exits.
	Parallel bool
	// Lent are those of Shared that only their names reach, so other goroutines can work on a copy.
	Lent []*types.Var
}

// NamedFunction is a variable that only ever holds one function literal or declared function.
type NamedFunction struct {
	Name  *types.Var
	Value ast.Expr
}

// Exit is a statement that is left to Go, with all that follows it.
type Exit struct {
	Stmt ast.Stmt
	End  token.Pos    // of its block
	Live []*types.Var // those that the loop declares, and that Go then needs
	// Appends is the s of s = append(s, ...), which is left to Go only if s is nearly full.
	Appends ast.Expr
	// Retries is set for a statement that is left to Go only if a call in it gives up.
	Retries bool
}

// Resume says where a loop goes on. A for statement just starts at its condition.
type Resume struct {
	// A range goes through Operand from Index on. Both are Inputs.
	Operand, Index *types.Var
	Key, Value     ast.Expr
}

// The values of Outcome. Exits[i] is FirstExit + i.
const (
	Finished  = iota
	Paused    // between two iterations
	FirstExit // and so on
)

// The results that a region has besides variables.
var (
	// Outcome says how the loop has ended.
	Outcome = types.NewVar(token.NoPos, nil, "exit", intType)
	// Progress counts the iterations that were started, or for a string their bytes, unless the loop has Finished.
	Progress = types.NewVar(token.NoPos, nil, "progress", intType)
)

// Results returns what Lowered.Returned and an Arg's Index count.
func (r *Region) Results() []*types.Var { return slices.Concat(r.ExitResults(), r.Outputs) }

// ExitResults returns the first of Results: those that are not variables around the loop.
func (r *Region) ExitResults() []*types.Var {
	results := append([]*types.Var{Outcome}, r.Values...)
	if r.Resume != nil {
		results = append(results, Progress)
	}
	for _, e := range r.Exits {
		for _, v := range e.Live {
			if !slices.Contains(results, v) {
				results = append(results, v)
			}
		}
	}
	return results
}

// Parts returns the syntax that the assembly is made from, together with that of its Exits.
func (r *Region) Parts() []ast.Node {
	var parts []ast.Node
	switch loop := r.Node.(type) {
	case *ast.ForStmt:
		parts = []ast.Node{loop.Cond, loop.Post, loop.Body}
	case *ast.RangeStmt:
		parts = []ast.Node{loop.Key, loop.Value, loop.Body}
	}
	if r.Resume == nil {
		parts = []ast.Node{r.Node}
	}
	for _, c := range r.Constants {
		parts = append(parts, c.Value)
	}
	return slices.DeleteFunc(parts, func(n ast.Node) bool { return n == nil })
}

// LeavesToGo reports whether no part of n is lowered.
func (r *Region) LeavesToGo(n ast.Node) bool {
	return slices.ContainsFunc(r.Exits, func(e Exit) bool { return n != nil && e.Covers(n.Pos()) })
}

// Covers reports whether assembly never reaches pos, because of this exit.
func (e Exit) Covers(pos token.Pos) bool {
	return e.Appends == nil && !e.Retries && e.Stmt.Pos() <= pos && pos < e.End
}

// regionState is what the lowering of a region keeps.
type regionState struct {
	*Region
	frame    *frame
	carrying []*types.Var // what each of the frame's results is
	trips    place        // of a loop that is resumed
	progress *ir.Value    // what an exit here returns for Progress
	room     *ir.Value    // the iterations that may append, or nil
	tight    *ir.Value    // there are too few of those
}

// region lowers the request's region.
func (l *lowerer) region() {
	r := &regionState{Region: l.request.Region, frame: l.frame, carrying: l.request.Region.ExitResults()}
	l.inRegion = r
	l.at(r.Node.Pos())
	if r.Parallel {
		l.Func.Spread = &ir.Spread{}
		l.argument(Arg{Part: Frame}, ir.Ptr)
	}
	results := r.Results()
	l.out.Params, l.out.Results = l.concreteVars(slices.Clone(r.Inputs)), l.concreteVars(slices.Clone(results))
	passed := make([][]*ir.Value, len(r.Inputs))
	for i, v := range r.Inputs {
		if !l.isOpaque(v) {
			passed[i] = l.arguments(i, l.concrete(v.Type()))
		}
	}
	addresses := make([]*ir.Value, len(results))
	for i, v := range results {
		addresses[i] = l.regionResult(i, v)
	}
	for i, v := range r.Inputs {
		if !l.isOpaque(v) {
			l.receive(v, passed[i])
		}
	}
	for _, c := range r.Constants {
		l.declare(c.Name, l.expr(c.Value))
	}
	initial := map[*types.Var]value{}
	for _, v := range r.Outputs {
		initial[v] = l.load(l.frame.vars[v])
	}
	l.regionBody()
	l.at(r.Node.End() - 1)
	for i, v := range results {
		if i < len(r.carrying) {
			l.give(i, l.ifLive(v, l.load(l.frame.results[i])), value{}, addresses[i])
		} else {
			l.give(i, l.load(l.frame.vars[v]), initial[v], addresses[i])
		}
	}
}

// isOpaque reports whether a variable has a type that no compiled code can use. That is refused where some does.
func (l *lowerer) isOpaque(v *types.Var) bool {
	t := l.concrete(v.Type())
	lay := l.layoutOf(t)
	return lay.opaque != nil && types.Identical(lay.opaque, t) || lay.masks || lay.private || isFunction(t)
}

// regionBody lowers the loop or the call, and leaves the frame's results set.
func (l *lowerer) regionBody() {
	r, f := l.inRegion, l.frame
	for i, v := range r.carrying {
		f.results = append(f.results, l.allocate(variableKey{f.Syntax.Pos(), 1 + i}, l.concrete(v.Type())))
	}
	if r.Resume != nil {
		r.trips = l.copyOf(f.Syntax.Pos(), l.zero(intType))
		l.measureRoom()
	}
	l.pushTarget(token.RETURN, "", f.Syntax.Pos())
	if call, isCall := r.Node.(*ast.CallExpr); isCall {
		for i, v := range l.evaluate(call) {
			f.vars[r.Values[i]] = l.allocate(variableKey{call.Rparen, 1 + i}, v.typ)
			l.store(f.vars[r.Values[i]], v)
		}
	} else {
		l.labeled(r.Node.(ast.Stmt), r.Label)
	}
	l.unlessLeft(func() { l.leave(Finished, r.Values) })
	l.popTarget()
}

// leave returns from the region.
func (l *lowerer) leave(outcome int, live []*types.Var) {
	r := l.inRegion
	for i, v := range r.carrying {
		p := r.frame.results[i]
		switch {
		case v == Outcome:
			l.store(p, scalar(intType, l.Int(int64(outcome))))
		case v == Progress && outcome != Finished:
			l.store(p, scalar(intType, r.progress))
		case slices.Contains(live, v):
			l.store(p, withoutSpans(l.load(l.frame.vars[v])))
		case !isReference(p.typ): // a choice between two roots would keep the loop scalar
			l.store(p, l.zero(p.typ))
		}
	}
	l.jump(token.RETURN, "")
}

// leaveAt lowers s if it is an Exit, and reports whether it is.
func (l *lowerer) leaveAt(s ast.Stmt) bool {
	r := l.inRegion
	if r == nil {
		return false
	}
	i := slices.IndexFunc(r.Exits, func(e Exit) bool { return e.Stmt == s && !e.Retries })
	if i < 0 {
		return false
	}
	l.at(s.Pos())
	leave := func() { l.leaveBy(i) }
	if r.Exits[i].Appends == nil {
		leave()
	} else {
		l.appendOrLeave(s, leave, func() {})
	}
	return true
}

// leaveBy leaves the region by one of its Exits.
func (l *lowerer) leaveBy(i int) {
	r := l.inRegion
	for f := l.frame; f != r.frame; f = f.caller {
		if f.closure != nil && f.closure.ranging != nil && !f.jumpsDirectly {
			l.refuse("only Go can run this statement, and the iterator has more to do after it")
		}
	}
	l.leave(FirstExit+i, r.Exits[i].Live)
}

// resumeOf returns how s goes on, if it is the region's loop and does not run from its start.
func (l *lowerer) resumeOf(s ast.Stmt) *Resume {
	if l.inRegion == nil || l.inRegion.Node != s {
		return nil
	}
	return l.inRegion.Resume
}

// startTrip begins an iteration of a loop that is resumed, and pauses the loop if it has no room to append.
// The progress is nil for a for statement, whose iterations it counts itself.
func (l *lowerer) startTrip(progress *ir.Value) {
	r := l.inRegion
	if progress == nil {
		progress = l.load(r.trips).one()
		l.store(r.trips, scalar(intType, l.DoInt(ir.Add, progress, 1)))
	}
	r.progress = progress
	if r.room != nil {
		l.branch(l.Do(ir.LeS, r.room, progress), ir.Branch, func() { l.leave(Paused, nil) }, func() {}, func() {})
	}
	r.progress = l.DoInt(ir.Add, progress, 1)
}

// outside returns the place of a variable that the frame does not hold.
func (l *lowerer) outside(v *types.Var) place {
	if v.Kind() != types.PackageVar && (l.inRegion == nil || !slices.Contains(l.inRegion.Shared, v)) {
		l.usable(l.concrete(v.Type()))
		if isFunction(l.concrete(v.Type())) {
			l.refuse(unknownFunctionAdvice)
		}
		l.refuse("%s cannot be passed to assembly: its type is a mask or cannot be written here, or another %[1]s hides it", v.Name())
	}
	return l.global(v)
}
