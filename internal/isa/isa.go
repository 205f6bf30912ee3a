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

var byteDots = detectByteDots()

var fastGathers = detectFastGathers()

// ActiveWord holds the active Level, and is accessed atomically. Twins load it directly,
// since each inlined call on the way would leave a NOP in them.
var ActiveWord, envProblem = firstChoice()

// firstChoice returns the level that EnvVar names, or else the best, and why the variable is not honoured.
func firstChoice() (level uint32, problem string) {
	best := available[len(available)-1]
	name, _ := syscall.Getenv(EnvVar)
	if name == "" {
		return uint32(best), ""
	}
	wanted, problem := find(name)
	if problem != "" {
		println(speaker + ": " + EnvVar + ": " + problem + "; using " + best.String())
		return uint32(best), problem
	}
	return uint32(wanted), ""
}

// find returns the available level with the given name, or why there is none.
func find(name string) (_ Level, problem string) {
	list := ""
	for _, level := range available {
		if level.String() == name {
			return level, ""
		}
		list += " " + level.String()
	}
	for _, known := range names {
		if known == name {
			return PureGo, `ISA "` + name + `" is not available on this CPU, in this build or with this GODEBUG (available:` + list + ")"
		}
	}
	return PureGo, `unknown ISA "` + name + `" (available:` + list + ")"
}

// Available lists the levels that can run, from PureGo to the best.
func Available() []Level { return slices.Clone(available) }

// Active returns the level that twins use.
func Active() Level { return Level(atomic.LoadUint32(&ActiveWord)) }

// ByteDots reports whether the best level has the instructions that sum four products of bytes: AVX-512 VNNI, or SDOT and UDOT.
// They are no level, since few functions have a use for them.
func ByteDots() bool { return byteDots }

// FastGathers reports whether AVX-512's gathers beat a scalar load for each lane.
func FastGathers() bool { return fastGathers }

// UseOtherForms makes twins that have several forms for a level take one that this CPU would not. It is for tests.
func UseOtherForms() (restore func()) {
	dots, gathers := byteDots, fastGathers
	byteDots, fastGathers = false, !gathers
	return func() { byteDots, fastGathers = dots, gathers }
}

// Swap makes an available level the active one and returns the one before.
func Swap(l Level) Level { return Level(atomic.SwapUint32(&ActiveWord, uint32(l))) }

// EnvErr reports why EnvVar was not honoured, or nil.
func EnvErr() error {
	if envProblem == "" {
		return nil
	}
	return errors.New(EnvVar + ": " + envProblem)
}

// Find returns the available level with the given name.
func Find(name string) (Level, error) {
	level, problem := find(name)
	if problem != "" {
		return level, errors.New(problem)
	}
	return level, nil
}
