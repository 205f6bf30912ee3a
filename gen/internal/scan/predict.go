package scan

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"time"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// Prediction is what one directive would do for a function. Of a generic one, it describes the instance that gains most.
type Prediction struct {
	Directive string
	Gain      float64       // of the whole function
	Saved     time.Duration // of the profile's time
	Loops     []Loop        // the one that saves most first
}

// Loop is a loop that gains, in the function or in one that it inlines.
type Loop struct {
	Pos   token.Pos
	Lanes int
	Gain  float64

	node  ast.Node // the loop, or the call of a library's function that holds it
	saves float64
}

// compiled is an instance with the loops that gain.
type compiled struct {
	fn      *types.Func
	loops   []Loop
	inlined []*types.Func // fn among them
}

// predictAll returns nil if no instance of fn gains.
func (s *scanner) predictAll(fn *types.Func, fast bool) (best *Prediction) {
	var gaining [][]types.Type
	for _, args := range s.typeArgs(fn) {
		p := s.predict(fn, s.compile(fn, args, fast))
		if p == nil {
			continue
		}
		gaining = append(gaining, args)
		if best == nil || p.Gain > best.Gain {
			best = p
		}
	}
	if best != nil {
		best.Directive = s.directive(fn, fast, gaining)
	}
	return best
}

// predict applies Amdahl's law to the loops that gain.
func (s *scanner) predict(fn *types.Func, code Assembled) *Prediction {
	c := &compiled{fn: fn, inlined: code.Inlined}
	for _, r := range code.Reports {
		if node := s.nodeAt(c, r.Pos); r.BeatsGo() && r.Gain > 1 && node != nil {
			c.loops = append(c.loops, Loop{Pos: r.Pos, Lanes: r.Lanes, Gain: r.Gain, node: node})
		}
	}
	if len(c.loops) == 0 {
		return nil
	}
	divide := s.estimate
	if s.profile != nil {
		divide = s.measure
	}
	t := divide(c)
	saved := -t.entering
	for k, part := range t.inLoops {
		c.loops[k].saves = part * (1 - 1/c.loops[k].Gain)
		saved += c.loops[k].saves
	}
	p := &Prediction{Gain: t.total / (t.total - saved), Loops: slices.DeleteFunc(c.loops, func(l Loop) bool { return l.saves <= 0 })}
	slices.SortStableFunc(p.Loops, func(a, b Loop) int { return cmp.Compare(b.saves, a.saves) })
	switch {
	case saved <= 0, s.profile == nil && p.Gain < leastGain:
		return nil
	case s.profile != nil:
		p.Saved = time.Duration(saved)
	}
	return p
}

// nodeAt returns the innermost loop or call around pos, in the functions that c inlines.
func (s *scanner) nodeAt(c *compiled, pos token.Pos) (found ast.Node) {
	for _, fn := range c.inlined {
		ast.Inspect(s.program.Syntax(fn), func(node ast.Node) bool {
			if node == nil || !holds(node, pos) {
				return false
			}
			if _, isCall := node.(*ast.CallExpr); isCall || isLoop(node) {
				found = node
			}
			return true
		})
	}
	return found
}

// mayUseFloats reports whether fast could change the code of fn. It looks through calls only as far as their types.
func (s *scanner) mayUseFloats(fn *types.Func) bool {
	decl, ok := declOf(s.program, fn)
	if !ok {
		return false
	}
	for _, t := range decl.Info.Types {
		element := t.Type.Underlying()
		if slice, ok := element.(*types.Slice); ok {
			element = slice.Elem().Underlying()
		}
		if basic, ok := element.(*types.Basic); ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0 {
			return true
		}
	}
	return isGeneric(fn)
}

// declOf is Program.Decl for a caller that has no use for a body which does not type-check.
func declOf(program *load.Program, fn *types.Func) (decl front.Decl, ok bool) {
	var refusal error
	defer ir.Catch(&refusal)
	return program.Decl(fn)
}
