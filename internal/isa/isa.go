// Package isa knows which instruction sets this CPU and build can run, and which one twins use.
//
// Standalone files hold a copy of what twins reach here, so that keeps to the rules of package bundle.
package isa

import (
	"errors"
	"slices"
	"sync/atomic"
	"syscall"
)

// Level is an instruction set. Within one architecture a higher level includes the lower ones.
// Generated files depend on these values.
type Level uint32

// The instruction sets.
const (
	PureGo Level = iota
	AVX2
	AVX512
	NEON
)

// EnvVar names the environment variable that overrides the first choice of instruction set.
const EnvVar = "LANES_ISA"

// speaker starts a warning. A standalone package makes a choice of its own, and so gives its name.
const speaker = "lanes"

var names = [...]string{PureGo: "purego", AVX2: "avx2", AVX512: "avx512", NEON: "neon"}

func (l Level) String() string { return names[l] }

var available = detect()

var features = detectFeatures()

var first, envProblem = firstChoice()

// ActiveWord holds the active Level, and FeatureWord the Features that twins may use. Both are accessed atomically, and
// any mix of their values can run. Twins load them directly, since each inlined call on the way would leave a NOP in them.
var (
	ActiveWord  = uint32(first.Level)
	FeatureWord = uint32(first.Features)
)

// firstChoice returns what EnvVar names, or else the best level, and why the variable is not honoured.
func firstChoice() (_ Bundle, problem string) {
	best := available[len(available)-1].Whole()
	name, _ := syscall.Getenv(EnvVar)
	if name == "" {
		return best, ""
	}
	wanted, problem := find(name)
	if problem != "" {
		println(speaker + ": " + EnvVar + ": " + problem + "; using " + best.Name)
		return best, problem
	}
	return wanted, ""
}

// find returns the available level or bundle with the given name, or why there is none.
func find(name string) (_ Bundle, problem string) {
	var choices []Bundle
	for _, level := range available {
		choices = append(choices, level.Whole())
	}
	list := ""
	for _, choice := range append(choices, AvailableBundles()[1:]...) {
		if choice.Name == name {
			return choice, ""
		}
		list += " " + choice.Name
	}
	for _, known := range bundles {
		if known.Name == name || known.Level.String() == name {
			return Bundle{}, `ISA "` + name + `" is not available on this CPU, in this build or with this GODEBUG (available:` + list + ")"
		}
	}
	return Bundle{}, `unknown ISA "` + name + `" (available:` + list + ")"
}

// Available lists the levels that can run, from PureGo to the best.
func Available() []Level { return slices.Clone(available) }

// Active returns the level that twins use.
func Active() Level { return Level(atomic.LoadUint32(&ActiveWord)) }

// ActiveFeatures returns the features that twins may use.
func ActiveFeatures() Features { return Features(atomic.LoadUint32(&FeatureWord)) }

// Swap makes an available level the active one and returns the one before.
func Swap(l Level) Level { return Level(atomic.SwapUint32(&ActiveWord, uint32(l))) }

// Use holds twins to an available bundle until restore is called.
func Use(b Bundle) (restore func()) {
	level, before := Swap(b.Level), atomic.SwapUint32(&FeatureWord, uint32(b.Features))
	return func() {
		Swap(level)
		atomic.StoreUint32(&FeatureWord, before)
	}
}

// EnvErr reports why EnvVar was not honoured, or nil.
func EnvErr() error {
	if envProblem == "" {
		return nil
	}
	return errors.New(EnvVar + ": " + envProblem)
}

// Find returns the available level or bundle with the given name.
func Find(name string) (Bundle, error) {
	bundle, problem := find(name)
	if problem != "" {
		return bundle, errors.New(problem)
	}
	return bundle, nil
}
