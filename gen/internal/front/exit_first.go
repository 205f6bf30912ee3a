package front

import (
	"go/token"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A branch whose other way leaves the loop is lowered as an exit, followed by its body:
//
//	if ok { a; continue }; b; break   becomes   if !ok { b; break }; a
//
// The body then needs no mask, and a counter that it steps is an induction.

// wayOut is how a branch leaves its loop if its condition is false.
type wayOut uint8

const (
	unknownWay wayOut = iota
	byElse
	byRest // of its block, which its body jumps over
	noWay  // an earlier pass was too optimistic
)

func (l *lowerer) noteExit(pos token.Pos, other *arm, way wayOut) {
	if isSet(other.cells, l.exitTargets()) && l.frame.exitsBy[pos] == unknownWay {
		learn(l, l.frame.exitsBy, pos, way)
	}
}

func (l *lowerer) exitFirst(cond *ir.Value, way wayOut, then, otherwise, rest func()) {
	pos := l.frame.pos
	other := l.newArm(ir.Branch, otherwise)
	if way == byRest {
		l.extend(other, rest)
	}
	holds := isSet(other.cells, l.exitTargets())
	if holds {
		l.exitThrough(l.not(cond), other)
		then()
	}
	switch {
	case !holds || way == byRest && !isSet(l.cells, l.frame.targets):
		learn(l, l.frame.exitsBy, pos, noWay)
	case way == byElse:
		rest()
	}
}
