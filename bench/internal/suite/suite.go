// Package suite gives the benchmarks their sizes, seeded data and tolerances.
package suite

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/internal/isa"
)

// A Benchmark makes a problem. Its data does not depend on which others run.
type Benchmark struct {
	Name string
	make func(*maker) Problem
}

// Full returns the problem at the size that is timed.
func (b Benchmark) Full() Problem { return b.FullOn(esimd.Default()) }

// FullOn is Full with the queue that a work-group kernel runs on.
func (b Benchmark) FullOn(q *esimd.Queue) Problem { return b.make(newMaker(q, false)) }

// Small returns the problem at a size for tests, which leaves tails where the kernel allows them.
func (b Benchmark) Small() Problem { return b.make(newMaker(esimd.Default(), true)) }

// A Problem is one kernel with its data. All its functions work on the same buffers.
type Problem struct {
	Symbol string // the function of ../../peers/native/peers.h
	Args   []any  // its arguments: ints, float32s and slices
	Bytes  int    // read and written by one run
	Flops  int    // of one run, where they matter; an exp or a log counts as 12, which is less than any takes

	Twin func() // the compiled kernel
	Std  func() // Go's standard library, if it has the kernel

	serial func() // plain Go, where the twin's source is not that
	inputs []any  // the Args that it reads, if those are not all but the first
	check  checker
}

// Inputs returns the Args that any solution has to read.
func (p Problem) Inputs() []any {
	if p.inputs != nil {
		return p.inputs
	}
	return p.Args[1:]
}

// Plain runs plain Go on one goroutine, a number of times.
func (p Problem) Plain(times int) {
	defer isa.Swap(isa.Swap(isa.Available()[0]))
	run := p.Twin
	if p.serial != nil {
		run = p.serial
	}
	for range times {
		run()
	}
}

// Verifier returns a function that compares the result of a run with plain Go's.
func (p Problem) Verifier() func(run func()) error {
	return p.check(func() { p.Plain(1) })
}
