package amd64

import "github.com/lanes/lanes/gen/internal/ir"

func (s *selector) scalar(v *ir.Value) {
	panic(ir.Errorf(v.Pos, "amd64: no instruction for %s", v.Describe()))
}
