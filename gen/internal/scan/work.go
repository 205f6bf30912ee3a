package scan

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lanes/lanes/gen/internal/front"
)

// This file guesses, without a profile, how a function's time divides between its gaining loops and the rest. It reads syntax,
// since much of the rest has no IR. The unit is one simple operation.
const (
	longRun      = 256 // the iterations of a loop whose length is unknown
	search       = 16  // those of one that may leave early
	callCost     = 10
	allocateCost = 100 // also a use of a map or a channel, and a go or defer
	enterCost    = 30  // to call assembly, and to pass the tests in front of a vector loop
	// passCost is that of a callee which cannot be read, and is given memory: one simple loop over it.
	passCost = 4 * longRun
	// mostDepth is how far calls are followed. Below it, loops mostly serve rare cases.
	mostDepth = 2
	mostRead  = 500 // bodies, for one function
)

// spent is how the time of a function divides.
type spent struct {
	total    float64
	inLoops  []float64 // the part of total that each gaining loop takes
	entering float64   // what the twin adds
}

type estimator struct {
	*scanner
	*compiled
	spent
	info    *types.Info
	calls   float64 // of the function that is being read
	callers []*types.Func
	read    int // bodies
	goDepth int // of the calls that are not compiled
	loop    int // the gaining loop that is being read, or -1
}

func (s *scanner) estimate(c *compiled) spent {
	e := &estimator{scanner: s, compiled: c, spent: spent{inLoops: make([]float64, len(c.loops))}, loop: -1}
	decl, _ := declOf(s.program, c.fn)
	e.add(callCost)
	e.body(c.fn, decl, 1)
	return e.spent
}

func (e *estimator) add(work float64) {
	e.total += work
	if e.loop >= 0 && e.goDepth == 0 {
		e.inLoops[e.loop] += work
	}
}

func (e *estimator) body(fn *types.Func, decl front.Decl, times float64) {
	info, calls, callers := e.info, e.calls, e.callers
	e.info, e.calls, e.callers = decl.Info, times, append(callers, fn)
	e.read++
	e.walk(decl.Syntax.Body, times)
	e.info, e.calls, e.callers = info, calls, callers
}

// walk adds the work of running root so many times.
func (e *estimator) walk(root ast.Node, times float64) {
	if root == nil || times == 0 {
		return
	}
	ast.Inspect(root, func(node ast.Node) bool {
		if expr, ok := node.(ast.Expr); ok && (e.info.Types[expr].Value != nil || e.info.Types[expr].IsType()) {
			return false
		}
		if k := slices.IndexFunc(e.loops, func(l Loop) bool { return l.node == node }); k >= 0 && e.loop < 0 && e.goDepth == 0 {
			e.loop, e.entering = k, e.entering+times*enterCost
			e.walk(node, times)
			e.loop = -1
			return false
		}
		return e.visit(node, times)
	})
}

// visit adds the work of one node, and reports whether that of its children is still to be added.
func (e *estimator) visit(node ast.Node, times float64) bool {
	switch node := node.(type) {
	case *ast.ForStmt:
		e.walk(node.Init, times)
		times *= e.iterations(node)
		for _, part := range []ast.Node{node.Cond, node.Post, node.Body} {
			e.walk(part, times)
		}
		return false
	case *ast.RangeStmt:
		e.walk(node.X, times)
		times *= e.iterations(node)
		e.add(3 * times)
		e.walk(node.Body, times)
		return false
	case *ast.IfStmt:
		e.branch(node, times)
		return false
	case *ast.SwitchStmt:
		e.clauses(node.Body, times)
		return false
	case *ast.TypeSwitchStmt:
		e.clauses(node.Body, times)
		return false
	case *ast.CallExpr:
		e.call(node, times)
	case *ast.IndexExpr:
		if _, isMap := e.underlying(node.X).(*types.Map); isMap {
			e.add(allocateCost * times)
		}
		e.add(2 * times)
	case *ast.GoStmt, *ast.DeferStmt, *ast.SendStmt, *ast.SelectStmt:
		e.add(allocateCost * times)
	case *ast.BinaryExpr, *ast.UnaryExpr, *ast.StarExpr, *ast.SliceExpr, *ast.IncDecStmt, *ast.AssignStmt:
		e.add(times)
	}
	return true
}

func (e *estimator) underlying(x ast.Expr) types.Type {
	if t := e.info.TypeOf(x); t != nil {
		return t.Underlying()
	}
	return nil
}

func (e *estimator) branch(s *ast.IfStmt, times float64) {
	e.walk(s.Init, times)
	e.walk(s.Cond, times)
	taken := times / 2
	if e.fails(s.Body) {
		taken = 0
	} else if _, returns := last(s.Body).(*ast.ReturnStmt); returns {
		taken = min(times, e.calls) / 2
	}
	e.walk(s.Body, taken)
	e.walk(s.Else, times-taken)
}

func (e *estimator) clauses(body *ast.BlockStmt, times float64) {
	e.add(2 * times)
	for _, clause := range body.List {
		if block := (&ast.BlockStmt{List: clause.(*ast.CaseClause).Body}); !e.fails(block) {
			e.walk(block, times/float64(len(body.List)))
		}
	}
}

func last(block *ast.BlockStmt) ast.Stmt {
	if len(block.List) == 0 {
		return nil
	}
	return block.List[len(block.List)-1]
}

// fails reports whether a block ends in a panic, or by returning an error. It is taken never to run.
func (e *estimator) fails(block *ast.BlockStmt) bool {
	switch s := last(block).(type) {
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		return ok && typeutil.Callee(e.info, call) == types.Universe.Lookup("panic")
	case *ast.ReturnStmt:
		if len(s.Results) == 0 {
			return false
		}
		result := s.Results[len(s.Results)-1]
		t, failure := e.info.TypeOf(result), types.Universe.Lookup("error").Type().Underlying().(*types.Interface)
		return t != nil && !e.info.Types[result].IsNil() && types.Implements(t, failure)
	}
	return false
}

func (e *estimator) call(call *ast.CallExpr, times float64) {
	if e.info.Types[call.Fun].IsType() {
		return
	}
	if builtin, ok := typeutil.Callee(e.info, call).(*types.Builtin); ok {
		e.add(builtinCost(builtin.Name(), call) * times)
		return
	}
	fn := typeutil.StaticCallee(e.info, call)
	if fn != nil {
		fn = fn.Origin()
	}
	if fn != nil && fn.Pkg() != nil && symbolsOf(fn)[0].isPrimitive() {
		e.add(2 * times)
		return
	}
	isCompiled := e.goDepth == 0 && slices.Contains(e.inlined, fn)
	if !isCompiled {
		e.goDepth++
		defer func() { e.goDepth-- }()
		e.add(callCost * times)
	}
	if fn != nil && e.goDepth <= mostDepth && e.read < mostRead && !slices.Contains(e.callers, fn) {
		if decl, ok := declOf(e.program, fn); ok {
			e.body(fn, decl, times)
			return
		}
	}
	if slices.ContainsFunc(call.Args, e.reachesMemory) {
		e.add(passCost * times)
	}
}

func builtinCost(name string, call *ast.CallExpr) float64 {
	const bulk = longRun / 2 // Go moves and clears memory in vectors too
	switch {
	case name == "make":
		return allocateCost + bulk
	case name == "copy", name == "clear", call.Ellipsis.IsValid():
		return bulk
	case name == "new", name == "delete":
		return allocateCost
	case name == "append":
		return 4
	}
	return 0
}

func (e *estimator) reachesMemory(x ast.Expr) bool {
	switch e.underlying(x).(type) {
	case *types.Slice, *types.Pointer, *types.Interface, *types.Struct:
		return true
	}
	return false
}

// iterations returns how many a run of loop makes.
func (e *estimator) iterations(loop ast.Stmt) float64 {
	most, known := e.bound(loop)
	switch {
	case e.mayLeave(loop) && known:
		return min(most, search)
	case e.mayLeave(loop):
		return search
	case known:
		return most
	}
	return longRun
}

// mayLeave reports whether a loop has a jump, a return that is no failure, or a condition that looks at an element.
func (e *estimator) mayLeave(loop ast.Stmt) (found bool) {
	header, _ := loop.(*ast.ForStmt)
	ast.Inspect(loop, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return !e.fails(node)
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			return typeutil.Callee(e.info, node) != types.Universe.Lookup("len")
		case *ast.IndexExpr:
			found = found || header != nil && header.Cond != nil && holds(header.Cond, node.Pos())
		case *ast.ReturnStmt:
			found = true
		case *ast.BranchStmt:
			found = found || node.Tok == token.BREAK || node.Label != nil
		}
		return true
	})
	return found
}

// bound returns the iterations of a range over an array or a constant, and of "for i := a; i < b; i += step" with constants.
// An a that is no constant counts as 0.
func (e *estimator) bound(loop ast.Stmt) (float64, bool) {
	if loop, ok := loop.(*ast.RangeStmt); ok {
		t := e.underlying(loop.X)
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem().Underlying()
		}
		if array, ok := t.(*types.Array); ok {
			return float64(array.Len()), true
		}
		return e.number(loop.X)
	}
	header := loop.(*ast.ForStmt)
	cond, ok := header.Cond.(*ast.BinaryExpr)
	if !ok {
		return 0, false
	}
	start, hasStart := e.assigned(header.Init)
	end, hasEnd := e.number(cond.Y)
	step, _ := e.assigned(header.Post)
	rises := cond.Op == token.LSS || cond.Op == token.LEQ
	return max(math.Abs(end-start)/max(step, 1), 1), hasEnd && (hasStart || rises) && math.Abs(end-start) <= 1<<16
}

func (e *estimator) assigned(s ast.Stmt) (float64, bool) {
	if s, ok := s.(*ast.AssignStmt); ok {
		return e.number(s.Rhs[0])
	}
	return 0, false
}

func (e *estimator) number(x ast.Expr) (float64, bool) {
	value := e.info.Types[x].Value
	if value == nil || value.Kind() != constant.Int {
		return 0, false
	}
	n, _ := constant.Float64Val(value)
	return n, true
}
