// Package amd64 is the x86-64 back end.
package amd64

import (
	"github.com/lanes/lanes/gen/internal/mach"
)

// level is one of the instruction sets.
type level struct {
	vectorBytes     int
	vectorRegisters int
	features        []string // as avo spells them
}

var avx2 = &level{
	vectorBytes:     32,
	vectorRegisters: 16,
	features:        []string{"CMOV", "MMX+", "SSE", "AVX", "AVX2", "FMA3", "F16C", "BMI", "BMI2", "LZCNT", "POPCNT"},
}

// machine is a level, and what has been learnt of its instructions while compiling fn.
type machine struct {
	*level
	fn     *mach.Func
	forms  map[signature]*form
	traits map[string]traits
}
