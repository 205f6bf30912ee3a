package amd64

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/mach"
)

// legalize is the level's Target.Legalize.
func (l *level) legalize(f *ir.Func) *ir.Func { return f }

// vector selects an operation that has a vector operand or result, and Defines its value.
func (s *selector) vector(v *ir.Value) {
	panic(ir.Errorf(v.Pos, "amd64: no instruction for %s", v.Describe()))
}

// vectorFlags sets the flags for a MaskAny or MaskAll, and returns the condition under which it is true.
func (s *selector) vectorFlags(v *ir.Value) mach.Cond {
	panic(ir.Errorf(v.Pos, "amd64: no instruction for %s", v.Describe()))
}
