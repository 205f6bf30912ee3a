package ir

import "go/token"

// Spread describes a function that is one loop with //lanes:parallel. Its first parameter points to a loopframe.Frame.
// The parallel pass replaces the front end's empty one, and nothing changes one in place.
type Spread struct {
	Loops  []token.Pos // those that form the range, the outermost first
	Inside []token.Pos // other marked loops, which stay on the core of the iteration around them
	Listed []token.Pos // accesses whose test for independence takes time for each iteration or row
	Apart  []Use       // the accesses that are made before or after the iterations, or to describe them
	Slots  int         // carried values
	Tables int
	Unsure bool // its estimate of work is a guess
	Rounds bool // where it is cut may change the last bits of floats
}

// Use is an access through one of the front end's parameters, or with a Param of -1 through another root.
type Use struct {
	Pos   token.Pos
	Param int
}

// HasFrame reports whether f's first parameter is a frame, which it passes on when it yields.
func (f *Func) HasFrame() bool { return f.Kernel != nil || f.Spread != nil }
