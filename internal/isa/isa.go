// Package isa knows which instruction sets this CPU and build can run, and which one twins use.
package isa

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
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

var names = [...]string{PureGo: "purego", AVX2: "avx2", AVX512: "avx512", NEON: "neon"}

func (l Level) String() string { return names[l] }

var (
	available             = append([]Level{PureGo}, detect()...)
	byteDots, fastGathers = detectExtras()
	envErr                error
)

// ActiveWord holds the active Level, and is accessed atomically. Twins load it directly,
// since each inlined call on the way would leave a NOP in them.
var ActiveWord uint32

func init() {
	level := available[len(available)-1]
	if name := os.Getenv(EnvVar); name != "" {
		if wanted, err := Find(name); err != nil {
			envErr = fmt.Errorf("%s: %w", EnvVar, err)
			fmt.Fprintf(os.Stderr, "lanes: %v; using %s\n", envErr, level)
		} else {
			level = wanted
		}
	}
	Swap(level)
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
func EnvErr() error { return envErr }

// Find returns the available level with the given name.
func Find(name string) (Level, error) {
	i := slices.Index(names[:], name)
	if i < 0 {
		return PureGo, fmt.Errorf("unknown ISA %q (known: %s)", name, strings.Join(names[:], ", "))
	}
	if !slices.Contains(available, Level(i)) {
		return PureGo, fmt.Errorf("ISA %q is not available on this CPU, in this build or with this GODEBUG (available: %v)", name, available)
	}
	return Level(i), nil
}
