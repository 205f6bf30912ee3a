// Package abi is what generated code calls. It is not for hand-written code.
//
// Nothing here is removed or changes meaning, so files from an earlier release keep building.
// Standalone files hold a copy of what they reach here, so all but Check keeps to the rules of gen/internal/twin/bundle.
package abi

import (
	"sync/atomic"

	"github.com/lanes/lanes/internal/isa"
)

// Version1 is mentioned by every generated file, so that a file from a later release
// fails to build against this one instead of misbehaving.
const Version1 = true

// The values of Active. Within one architecture a higher value includes the lower ones.
const (
	PureGo = uint32(isa.PureGo)
	AVX2   = uint32(isa.AVX2)
	AVX512 = uint32(isa.AVX512)
	NEON   = uint32(isa.NEON)
)

// Active returns the instruction set that twins use.
func Active() uint32 { return atomic.LoadUint32(&isa.ActiveWord) }

// ByteDots reports whether AVX512 comes with VNNI on this CPU, or NEON with SDOT and UDOT.
func ByteDots() bool { return isa.ByteDots() }

// FastGathers reports whether AVX512's gathers beat a scalar load for each lane on this CPU.
func FastGathers() bool { return isa.FastGathers() }

// Yield lets the collector and the scheduler stop this goroutine. The stack may move.
//
//go:noinline
func Yield() { forceStackCheck() }

// A leaf function has no stack check, and the stack check is where Go preempts.
//
//go:noinline
func forceStackCheck() {}
