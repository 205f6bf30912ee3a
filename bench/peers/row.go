package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/lanes/lanes/bench/internal/suite"
	"github.com/lanes/lanes/bench/peers/gopeers"
	"github.com/lanes/lanes/bench/peers/twins"
)

const (
	plainGo  = "go"
	stdGo    = "go-std"
	ours     = "lanes"
	unmarked = "unmarked" // ours, from a source without //lanes:simd

	minRounds = 10
	minSample = 200 * time.Microsecond // dwarfs a cgo call and reading the clock
)

// A row is one problem and all who solve it. It keeps the buffers alive, for PoCL holds on to them.
type row struct {
	name       string
	problem    suite.Problem
	contenders []*contender
	probes     []*contender // several may have one name, and the fastest of those is that ceiling
}

// A contender is one cell of a table.
type contender struct {
	name    string
	run     func(times int)
	clock   func(times int) time.Duration // runs and times it, if it keeps its own time
	err     error                         // how its result is wrong
	times   int                           // calls per sample
	samples []float64                     // ns per call
}

func (t *table) newRow(b suite.Benchmark, peers []*peer) *row {
	p := b.Full()
	r := &row{name: b.Name, problem: p}
	if p.Bytes > 0 {
		r.add(plainGo, p.Plain)
	}
	r.add(ours, repeated(p.Twin))
	if bind := twins.Workloads[p.Symbol]; bind != nil {
		r.add(ours, repeated(bind(p.Args)))
	}
	if bind := twins.Unmarked[p.Symbol]; bind != nil && t.unmarked {
		r.add(unmarked, repeated(bind(p.Args)))
	}
	for _, peer := range peers {
		r.add(peer.name, peer.bind(p.Symbol, p.Args))
	}
	for _, name := range slices.Sorted(maps.Keys(gopeers.Peers)) {
		if prepare := gopeers.Peers[name][p.Symbol]; prepare != nil {
			r.add(name, repeated(prepare(p.Args)))
		}
	}
	r.add(stdGo, repeated(p.Std))
	return r
}

// add enters a contender, unless it lacks the kernel.
func (r *row) add(name string, run func(int)) {
	if run != nil {
		r.contenders = append(r.contenders, &contender{name: name, run: run})
	}
}

// find returns a contender, or nil.
func (r *row) find(name string) *contender {
	for _, c := range r.contenders {
		if c.name == name {
			return c
		}
	}
	return nil
}

func repeated(f func()) func(int) {
	if f == nil {
		return nil
	}
	return func(times int) {
		for range times {
			f()
		}
	}
}

func (r *row) verify() (err error) {
	test := r.problem.Verifier()
	for _, c := range r.contenders {
		if c.err = test(func() { c.run(1) }); c.err != nil {
			err = errors.Join(err, fmt.Errorf("%s, %s: %w", r.name, c.name, c.err))
		}
	}
	return err
}

// measure takes turns among the contenders, so that they share the machine's slow and fast moments.
func (r *row) measure(budget time.Duration) {
	if budget == 0 {
		return
	}
	right := slices.DeleteFunc(slices.Clone(r.contenders), func(c *contender) bool { return c.err != nil })
	right = append(right, r.probes...)
	runtime.GC()
	for _, c := range right {
		c.run(1)
		for c.times = 1; min(c.sample(), c.sample(), c.sample()) < minSample; {
			c.times *= 2
		}
	}
	start := time.Now()
	for round := 0; round < minRounds || time.Since(start) < budget; round++ {
		// In a fixed order, whoever follows the slowest would always find the shared cache coldest.
		rand.Shuffle(len(right), reflect.Swapper(right))
		for _, c := range right {
			c.run(1) // do not inherit another contender's cache contents
			c.samples = append(c.samples, float64(c.sample())/float64(c.times))
		}
	}
}

func (c *contender) sample() time.Duration {
	if c.clock != nil {
		return c.clock(c.times)
	}
	start := time.Now()
	c.run(c.times)
	return time.Since(start)
}

func (c *contender) timed() bool { return c != nil && c.samples != nil }

func (c *contender) ns() float64 {
	sorted := slices.Sorted(slices.Values(c.samples))
	if *median {
		return sorted[len(sorted)/2]
	}
	return sorted[0]
}
