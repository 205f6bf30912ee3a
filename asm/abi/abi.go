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

// The features that only some CPUs of a level have. FastGather is tuning.
const (
	VPCLMULQDQ = uint32(isa.VPCLMULQDQ)
	GFNI       = uint32(isa.GFNI)
	AVXVNNI    = uint32(isa.AVXVNNI)
	VNNI       = uint32(isa.VNNI)
	VBMI       = uint32(isa.VBMI)
	VBMI2      = uint32(isa.VBMI2)
	VPOPCNTDQ  = uint32(isa.VPOPCNTDQ)
	BITALG     = uint32(isa.BITALG)
	BF16       = uint32(isa.BF16)
	PMULL      = uint32(isa.PMULL)
	DotProd    = uint32(isa.DotProd)
	I8MM       = uint32(isa.I8MM)
	FastGather = uint32(isa.FastGather)
)

// Has reports whether twins may use all of some features.
func Has(features uint32) bool { return atomic.LoadUint32(&isa.FeatureWord)&features == features }

// ByteDots reports whether AVX512 comes with VNNI, or NEON with SDOT and UDOT. Files of format 1 call it.
func ByteDots() bool { return atomic.LoadUint32(&isa.FeatureWord)&(VNNI|DotProd) != 0 }

// FastGathers reports whether AVX512's gathers beat a scalar load for each lane. Files of format 1 call it.
func FastGathers() bool { return Has(FastGather) }

// Yield lets the collector and the scheduler stop this goroutine. The stack may move.
//
//go:noinline
func Yield() { forceStackCheck() }

// A leaf function has no stack check, and the stack check is where Go preempts.
//
//go:noinline
func forceStackCheck() {}
