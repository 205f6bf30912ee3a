package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// The packages whose functions are intrinsics.
const (
	modulePath  = "github.com/lanes/lanes"
	asmPath     = modulePath + "/asm"
	simdPath    = modulePath + "/simd"
	vmathPath   = modulePath + "/simd/vmath"
	esimdPath   = modulePath + "/esimd"
	privmemPath = modulePath + "/privmem"
)

// lowerer is one pass over a function.
type lowerer struct {
	*Compiler
	*ir.Builder
	request      Request
	facts        *facts
	out          *Lowered
	mustRetry    bool      // a fact was learned, so this pass is void
	pendingError *ir.Error // a refusal that stands only if the pass does

	frame *frame
	calls int
	steps int
	cells cellTable
	loops []*loop // the open ones, outermost first, across inlined calls

	closures  []*closure
	expired   []*closure // in a post statement, those of the trip that has ended
	iterators int        // how many ranges over functions are open

	cellsOf  map[slot][]int // every index that a slot has had; branches use indices again
	cutChain bool           // a long chain was cut into runs

	locals  map[*ir.Value]*local      // by Alloca
	origins map[*ir.Value][]*ir.Value // what localOrigins has found
	globals map[*types.Var]*ir.Value
	singles map[*ir.Value]*ir.Value // for a result of math under fast, the same computed in float32
	watches []*watch
	kernel  kernelState

	retry         *retry // under way
	inRegion      *regionState
	extended      []*ir.Value // the result of an append, until it is assigned
	givesWritable bool        // the region returns a pointer or a slice

	pointerOf    map[*ir.Value]header // the roots that were loaded from headers which may be resliced
	moved        map[*resliced]*ir.Value
	foundReslice bool // in a loop, for the first time

	cautious bool      // in a cold copy of a loop, which assumes nothing of memory and has no marks
	deferred *[]func() // if set, takes the checks of an assignment's target, which wait for its turn

	checked map[*ir.Value]ir.Guards // conditions, and what makes them true
	derived map[reference]derivation
	parents map[partKey]parent
	hoisted map[hoistKey][]*ir.Value
	lengths map[*ir.Value]*ir.Region // numbers, and where they are known to be lengths
	least   map[*ir.Value]least
	widened map[extension]*ir.Value
}

// frame is one inlined call. That of a literal, or of the body of a range over a function, has the Decl and fn that hold it.
type frame struct {
	*instance
	Decl
	caller   *frame
	fn       *types.Func
	typeArgs []types.Type
	call     token.Pos // in the caller
	pos      token.Pos // what is being lowered
	library  bool      // in Lanes or the standard library, where the user has nothing to change

	site      *ast.CallExpr // in the caller; nil for an iterator, and for what stands in for another function
	closure   *closure      // if it was called as a function value
	signature *types.Signature
	block     *ast.BlockStmt // what a return leaves

	entry   *ir.Region // in which its statements start
	current statement

	shares  bool // a variable uses its initial value's memory, which is right only if nothing is written
	vars    map[*types.Var]place
	results []place
	targets []*target // those inherited, then the return, then the enclosing statements
	ordered map[ast.Expr]value

	inherited     int       // how many of the targets are the caller's
	jumpsDirectly bool      // it is the body of a range, and its jumps lead straight out of the iterator
	enclosing     []*target // the inherited targets that such a body can name
}

// bodyOf returns the range of which f is the body, or nil.
func (f *frame) bodyOf() *rangeOverFunc {
	if f.closure == nil {
		return nil
	}
	return f.closure.ranging
}

func newLowerer(c *Compiler, r Request, known *facts) *lowerer {
	f := ir.NewFunc(r.Func.Name(), r.Func.Pos())
	f.Fast, f.LibrarySums, f.LibraryLoops = r.Fast, map[token.Pos]bool{}, map[token.Pos]bool{}
	return &lowerer{
		Compiler: c, Builder: ir.NewBuilder(f), request: r, facts: known, out: &Lowered{Func: f},
		cellsOf: map[slot][]int{}, locals: map[*ir.Value]*local{}, globals: map[*types.Var]*ir.Value{},
		checked: map[*ir.Value]ir.Guards{}, derived: map[reference]derivation{}, least: map[*ir.Value]least{},
		hoisted: map[hoistKey][]*ir.Value{}, lengths: map[*ir.Value]*ir.Region{}, widened: map[extension]*ir.Value{},
		singles: map[*ir.Value]*ir.Value{}, parents: map[partKey]parent{},
		pointerOf: map[*ir.Value]header{}, moved: map[*resliced]*ir.Value{},
	}
}

func (l *lowerer) pass() (err error) {
	defer ir.Catch(&err)
	l.function()
	if !l.mustRetry {
		l.findEscapes(ir.Prune(l.Func))
	}
	if l.pendingError != nil && l.cutChain && !l.mustRetry {
		// The end of a run may be what an address outlives.
		l.facts.keepsNesting, l.mustRetry = true, true
	}
	if l.pendingError != nil {
		return l.pendingError
	}
	return nil
}

// at makes pos the position of what is lowered next.
func (l *lowerer) at(pos token.Pos) {
	l.frame.pos = pos
	if !l.frame.library {
		l.Pos = pos
	}
}

// errorf returns a refusal at the innermost position that the user wrote.
func (l *lowerer) errorf(format string, args ...any) *ir.Error {
	err := ir.Errorf(l.frame.pos, format, args...)
	f := l.frame
	for ; f.library; f = f.caller {
		err.Pos = f.call
		if !f.caller.library {
			err.Message = fmt.Sprintf("cannot inline %s.%s: %s", f.fn.Pkg().Name(), f.fn.Name(), err.Message)
		}
	}
	for f.caller != nil {
		if r := f.bodyOf(); r != nil {
			f = r.frame
			continue
		}
		name := choose(f.block == f.Syntax.Body, f.fn.Name(), "a function literal")
		err.Other, err.OtherMessage, f = f.call, name+" is inlined here", f.caller
	}
	return err
}

func (l *lowerer) refuse(format string, args ...any) { panic(l.errorf(format, args...)) }

// reject is refuse for code that is at fault, and is not just beyond assembly.
func (l *lowerer) reject(format string, args ...any) {
	err := l.errorf(format, args...)
	err.Final = true
	panic(err)
}

// typeName writes t as the user would.
func (l *lowerer) typeName(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == l.pkg {
			return ""
		}
		return p.Name()
	})
}

func isLanes(p *types.Package) bool {
	return slices.Contains([]string{asmPath, simdPath, vmathPath, esimdPath, privmemPath}, p.Path())
}

func (c *Compiler) isLibrary(p *types.Package) bool {
	if p == c.pkg {
		return false
	}
	if isLanes(p) {
		return true
	}
	host, _, _ := strings.Cut(p.Path(), "/")
	ownHost, _, _ := strings.Cut(c.pkg.Path(), "/")
	return !strings.Contains(host, ".") && host != ownHost || strings.HasPrefix(p.Path(), modulePath+"/internal/")
}

// add returns x + y, and adds no operation for a zero.
func (l *lowerer) add(x, y *ir.Value) *ir.Value {
	switch {
	case x.Is(0):
		return y
	case y.Is(0):
		return x
	}
	return l.Do(ir.Add, x, y)
}

func (l *lowerer) sub(x, y *ir.Value) *ir.Value {
	if y.Is(0) {
		return x
	}
	return l.Do(ir.Sub, x, y)
}

func (l *lowerer) scale(x *ir.Value, by int64) *ir.Value {
	if by == 1 {
		return x
	}
	return l.DoInt(ir.Mul, x, by)
}

// and returns x & y of two Bools, one of which may be constant.
func (l *lowerer) and(x, y *ir.Value) *ir.Value {
	switch {
	case x.Is(1) || y.Is(0):
		return y
	case y.Is(1) || x.Is(0):
		return x
	}
	return l.Do(ir.And, x, y)
}

func (l *lowerer) or(x, y *ir.Value) *ir.Value {
	switch {
	case x.Is(0) || y.Is(1):
		return y
	case y.Is(0) || x.Is(1):
		return x
	}
	return l.Do(ir.Or, x, y)
}

func (l *lowerer) not(x *ir.Value) *ir.Value {
	if x.Op == ir.Not {
		return x.Args[0]
	}
	return l.Do(ir.Not, x)
}

// choose returns x if cond, else y.
func choose[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}

func values(v ...*ir.Value) []*ir.Value { return v }
