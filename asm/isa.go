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

// Bundles is like Available, but lists each instruction set once for each family of CPUs that this one can stand in for,
// such as "haswell" and "icelake". A twin may have other code for each, so a test that gives them all to Use runs all its forms.
func Bundles() []ISA {
	var all []ISA
	for _, bundle := range isa.AvailableBundles() {
		all = append(all, ISA(bundle.Name))
	}
	return all
}

// Active returns the instruction set in use: the best one, unless $LANES_ISA or Use chose another.
// It is one of the four constants, also in a bundle. In compiled code it is a constant.
func Active() ISA { return ISA(isa.Active().String()) }

func onX86() bool { return Active() == AVX2 || Active() == AVX512 }

// Use switches the whole program to set, one of Available or of Bundles, until restore is called.
// Calls in progress finish as they began.
func Use(set ISA) (restore func(), err error) {
	bundle, err := isa.Find(string(set))
	if err != nil {
		return func() {}, err
	}
	return isa.Use(bundle), nil
}

// EnvError reports a $LANES_ISA that is unknown or unavailable, or nil.
// The same text goes to standard error at start-up, and the best instruction set is used instead.
func EnvError() error { return isa.EnvErr() }
