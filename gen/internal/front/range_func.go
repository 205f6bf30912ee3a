package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A range over a function inlines the iterator, and the loop's body wherever that calls yield. A jump out of the body makes
// yield return false, and takes effect once the iterator has returned. It is lowered in one of two ways:
//
//   - Directly, if the iterator would return at once (see unwind.go). The frames in between have the jump's target among
//     their own, so they skip the rest of their code and leave their loops, as if all were written in one function.
//   - Else it is relayed: a variable notes the target, the iterator goes on, and the jump is made after it.

// rangeOverFunc is a range statement whose operand is a function.
type rangeOverFunc struct {
	stmt    *ast.RangeStmt
	label   string
	frame   *frame
	targets []*target // those that its body can name, its own break last
	loops   int       // how many were open in front of it
	ended   bool

	// These exist only if some call of yield relays its jumps.
	pending place   // 0, or 1 + the index of the target that the body has jumped to
	results []place // what the body has returned
	relayed []int   // the indices that pending may hold
}

func (l *lowerer) rangeOverFunc(s *ast.RangeStmt, label string) {
	iterator := l.evaluate(s.X)[0]
	l.at(s.Pos())
	l.pushTarget(token.BREAK, label, s.Pos())
	r := &rangeOverFunc{stmt: s, label: label, frame: l.frame, targets: l.frame.visibleTargets(), loops: len(l.loops)}
	if l.loopFacts(s).relays {
		r.pending = l.copyOf(s.Range, l.zero(intType))
		r.results = l.placesLike(s.Body.Lbrace, l.frame.results)
		for _, p := range r.results {
			l.store(p, l.zero(p.typ))
		}
	}
	yield := l.number(under[*types.Signature](iterator.typ).Params().At(0).Type(), &closure{origin: l.frame, ranging: r})
	l.iterators++
	l.callValue(iterator, &call{args: []value{yield}, result: types.NewTuple(), pos: s.Pos()})
	l.iterators--
	r.ended = true
	for _, i := range r.relayed {
		l.unlessLeft(func() {
			l.fork(l.DoInt(ir.Eq, l.load(r.pending).one(), int64(1+i)), func() {
				l.copyResults(r.targets[i].results, r.results)
				l.takeLateResults(r.targets[i])
				l.cells.set(r.targets[i].flag, l.Bool(true))
			}, nil)
		})
	}
	l.popTarget()
}

// yield lowers the body of a range for one call of its yield function, and returns that call's result.
func (l *lowerer) yield(c *call) *ir.Value {
	r, pos := c.closure.ranging, l.Pos
	if r.ended {
		l.require(fault("range function continued iteration after whole loop exit"), l.Bool(false))
		return l.Bool(false)
	}
	l.enterClosure(c)
	goesOn := l.yielded(r, c.args)
	l.endCall(c, pos) // not deferred, since the frames at a refusal say where a call can give up
	return goesOn
}

// yielded is yield, in the frame of the body.
func (l *lowerer) yielded(r *rangeOverFunc, args []value) *ir.Value {
	f := l.frame
	l.at(r.stmt.Pos())
	l.lendLoop(r)
	if r.pending.root != nil {
		l.require(fault("range function continued iteration after function for loop body returned false"), l.isGoingOn(r))
	}
	f.jumpsDirectly = r.unwindsFrom(f)
	if f.jumpsDirectly {
		f.enclosing, f.results = r.targets, r.frame.results
		l.rangeBody(r, args)
		return l.Bool(true) // nothing runs after a jump, so false is never seen
	}
	if r.pending.root == nil {
		r.frame.loops[r.stmt.Pos()].relays, l.mustRetry = true, true
		return l.Bool(true)
	}
	l.relayingBody(r, args)
	return l.isGoingOn(r)
}

func (l *lowerer) isGoingOn(r *rangeOverFunc) *ir.Value {
	return l.DoInt(ir.Eq, l.load(r.pending).one(), 0)
}

func (l *lowerer) rangeBody(r *rangeOverFunc, yielded []value) {
	yielded = append(slices.Clip(yielded), value{}, value{})
	l.pushTarget(token.CONTINUE, r.label, r.stmt.Pos())
	l.assignRanged(r.stmt, yielded[0], yielded[1])
	l.block(r.stmt.Body.List)
	l.popTarget()
	l.at(r.stmt.Pos())
	l.takeExits()
}

// relayingBody lowers the body with a stand-in for each target, and notes which of them it jumps to.
func (l *lowerer) relayingBody(r *rangeOverFunc, yielded []value) {
	f := l.frame
	f.targets, f.inherited, f.results = nil, 0, l.placesLike(r.stmt.Body.Lbrace, r.results)
	for _, t := range r.targets {
		l.pushTarget(t.token, t.label, r.stmt.Body.Lbrace)
	}
	l.rangeBody(r, yielded)
	for i, t := range f.targets {
		l.fork(l.cells.value(t.flag), func() {
			l.copyResults(r.results, t.results)
			l.store(r.pending, scalar(intType, l.Int(int64(1+i))))
			if !slices.Contains(r.relayed, i) {
				r.relayed = append(r.relayed, i)
			}
		}, nil)
	}
}

// placesLike makes a variable of the type of each place.
func (l *lowerer) placesLike(pos token.Pos, like []place) []place {
	places := make([]place, len(like))
	for i, p := range like {
		places[i] = l.allocate(variableKey{pos, 1 + i}, p.typ)
	}
	return places
}

// copyResults copies what a return has set. The target of another jump has no results.
func (l *lowerer) copyResults(to, from []place) {
	for i := range min(len(to), len(from)) {
		l.store(to[i], l.load(from[i]))
	}
}

// takeLateResults reads the named results again, if t is a return. The iterator has run since they were set.
func (l *lowerer) takeLateResults(t *target) {
	for i, p := range t.results {
		if named, ok := l.exposedResult(i); ok {
			l.store(p, l.load(named))
		}
	}
}

// lendLoop gives the position and the mark of a range to the iterator's loop in which its body runs.
func (l *lowerer) lendLoop(r *rangeOverFunc) {
	if len(l.loops) <= r.loops {
		return
	}
	lp := l.loops[len(l.loops)-1]
	if !r.frame.library {
		lp.pos = r.stmt.Pos()
	}
	if l.parallel[r.stmt] && !lp.lentCores {
		lp.lentCores, l.mustRetry = true, true
	}
	if lanes, found := l.marks[r.frame.Syntax][r.stmt]; found && lp.lentLanes == nil {
		lp.lentLanes, l.mustRetry = &lanes, true
	}
}
