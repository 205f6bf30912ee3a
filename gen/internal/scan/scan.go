// Package scan finds the functions that would gain from a directive, in packages that have none.
package scan

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// leastGain is the least gain of a whole function that is worth a directive, where no profile says that it is hot.
const leastGain = 1.1

// Finding is a function that would gain.
type Finding struct {
	Func *types.Func
	// Exact and Fast are the predictions without and with that option. One is nil if it gains nothing, and Fast if it adds little.
	Exact, Fast *Prediction
}

// Best returns the prediction that ranks f.
func (f Finding) Best() *Prediction { return cmp.Or(f.Fast, f.Exact) }

// Failure is a function on which the compiler panicked.
type Failure struct {
	Func  *types.Func
	Cause *ir.Error
}

// Result is what a scan has found.
type Result struct {
	Findings []Finding // the best first
	Failures []Failure
	Tried    int // functions
}

// Compiler returns what lanes gen would make of one instance of a function on one target. It may be called concurrently.
type Compiler func(fn *types.Func, typeArgs []types.Type, fast bool) Assembled

// Assembled is the code that would be left to assembly.
type Assembled struct {
	Reports []vectorize.Report
	Inlined []*types.Func // the function itself among them
}

type scanner struct {
	program   *load.Program
	compile   Compiler
	profile   *Profile // or nil
	instances instances

	mu sync.Mutex
	Result
}

// Run scans the roots of program. It ranks by gain, or by the time saved if there is a profile.
func Run(program *load.Program, compile Compiler, profile *Profile) Result {
	s := &scanner{program: program, compile: compile, profile: profile}
	candidates := s.candidates()
	s.instances = findInstances(program, candidates)
	queue := make(chan *types.Func)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for fn := range queue {
				s.try(fn)
			}
		})
	}
	for _, fn := range candidates {
		queue <- fn
	}
	close(queue)
	workers.Wait()

	order := map[*types.Func]int{}
	for i, fn := range candidates {
		order[fn] = i
	}
	slices.SortFunc(s.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Best().Saved, a.Best().Saved), cmp.Compare(b.Best().Gain, a.Best().Gain), order[a.Func]-order[b.Func])
	})
	s.Tried = len(candidates)
	return s.Result
}

// candidates returns the functions that have a loop and could take a directive, but have none.
// A function without a loop gains only what its callees do, and those are listed themselves.
func (s *scanner) candidates() []*types.Func {
	var candidates []*types.Func
	for _, pkg := range s.program.Roots {
		for _, fn := range pkg.Funcs {
			switch {
			case !hasLoop(s.program.Syntax(fn).Body):
			case fn.Name() == "_", fn.Name() == "init" && fn.Signature().Recv() == nil:
			case slices.ContainsFunc(pkg.Marks, func(mark *load.Mark) bool { return mark.Func == fn }):
			case s.profile != nil && len(s.profile.samplesOf(fn)) == 0:
			default:
				candidates = append(candidates, fn)
			}
		}
	}
	return candidates
}

func hasLoop(body ast.Node) bool {
	for node := range ast.Preorder(body) {
		if isLoop(node) {
			return true
		}
	}
	return false
}

func isLoop(node ast.Node) bool {
	switch node.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

func holds(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }

// try records what fn would gain, or that the compiler failed on it.
func (s *scanner) try(fn *types.Func) {
	defer func() {
		if cause := recover(); cause != nil {
			summary, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
			s.mu.Lock()
			defer s.mu.Unlock()
			s.Failures = append(s.Failures, Failure{fn, ir.Errorf(fn.Pos(), "internal compiler error in %s, please report it: %s", fn.Name(), summary)})
		}
	}()
	const leastGainOfFast = 1.2
	finding := Finding{Func: fn, Exact: s.predictAll(fn, false)}
	if s.mayUseFloats(fn) {
		finding.Fast = s.predictAll(fn, true)
	}
	if finding.Exact != nil && finding.Fast != nil && finding.Fast.Gain < leastGainOfFast*finding.Exact.Gain {
		finding.Fast = nil
	}
	if finding.Best() != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.Findings = append(s.Findings, finding)
	}
}
