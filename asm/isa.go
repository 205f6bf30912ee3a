package asm

import "github.com/lanes/lanes/internal/isa"

// ISA names an instruction set.
type ISA string

// The instruction sets. PureGo runs the Go source of each kernel.
const (
	PureGo ISA = "purego"
	AVX2   ISA = "avx2"
	AVX512 ISA = "avx512"
	NEON   ISA = "neon"
)

// Available lists what this CPU can run in this build, from PureGo to the best.
// With -tags purego or -race that is PureGo alone. A feature that $GODEBUG turns off, as cpu.avx2=off does, counts as missing.
func Available() []ISA {
	var all []ISA
	for _, level := range isa.Available() {
		all = append(all, ISA(level.String()))
	}
	return all
}

// Active returns the instruction set in use: the best one, unless $LANES_ISA or Use chose another.
// In compiled code it is a constant.
func Active() ISA { return ISA(isa.Active().String()) }

func onX86() bool { return Active() == AVX2 || Active() == AVX512 }

// Use switches the whole program to set until restore is called. Calls in progress finish as they began.
func Use(set ISA) (restore func(), err error) {
	level, err := isa.Find(string(set))
	if err != nil {
		return func() {}, err
	}
	before := isa.Swap(level)
	return func() { isa.Swap(before) }, nil
}

// EnvError reports a $LANES_ISA that is unknown or unavailable, or nil.
// The same text goes to standard error at start-up, and the best instruction set is used instead.
func EnvError() error { return isa.EnvErr() }
