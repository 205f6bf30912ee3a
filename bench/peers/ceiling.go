package main

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/bench/internal/suite"
)

// probesOf returns contenders that do only a problem's arithmetic, or only read its inputs, and share that work among
// so many cores. No one way of doing either is the fastest on every CPU, so there are several, at each width that ours may use.
func probesOf(p suite.Problem, library *peer, cores int) (probes []*contender) {
	widths := []int{256}
	if asm.Active() == asm.AVX512 {
		widths = append(widths, 512)
	}
	add := func(name, symbol string, args func(core int) []any) {
		clock := onCores(library, symbol, cores, args)
		probes = append(probes, &contender{name: name, clock: clock, run: func(times int) { clock(times) }})
	}
	for _, bits := range widths {
		for adds := 0; adds <= 2 && p.Flops > 0; adds++ {
			add("arithmetic", fmt.Sprintf("compute_%d_%d", bits, adds), func(int) []any { return []any{p.Flops / cores} })
		}
		for streams := 1; streams <= 8 && p.Bytes > 0; streams *= 2 {
			add("bandwidth", fmt.Sprintf("read_%d_%d", bits, streams), func(core int) []any {
				spans := spansOf(p.Inputs(), core, cores)
				return []any{spans, len(spans)}
			})
		}
	}
	return probes
}

// onCores returns a function that runs a probe on several cores. Each keeps its own time, which leaves out starting it.
// The result is the harmonic mean, which they would all take if the faster helped the slower.
func onCores(library *peer, symbol string, cores int, argsOf func(core int) []any) func(times int) time.Duration {
	runs, rates := make([]func(int), cores), make([]float64, cores)
	for core := range runs {
		args := argsOf(core)
		run := library.bind(symbol, args)
		runs[core] = func(times int) {
			start := time.Now()
			run(times)
			rates[core] = 1 / float64(time.Since(start))
			runtime.KeepAlive(args)
		}
	}
	return func(times int) time.Duration {
		var others sync.WaitGroup
		for _, run := range runs[1:] {
			others.Go(func() { run(times) })
		}
		runs[0](times)
		others.Wait()
		var rate float64
		for _, r := range rates {
			rate += r
		}
		return time.Duration(float64(cores) / rate)
	}
}

// span is the struct of that name in ceilings.c. The row keeps its memory alive.
type span struct{ start, bytes uintptr }

// spansOf returns one core's part of each slice among args.
func spansOf(args []any, core, cores int) (spans []span) {
	const line = 64
	for _, arg := range args {
		if v := reflect.ValueOf(arg); v.Kind() == reflect.Slice {
			part := uintptr(v.Len()/cores) * v.Type().Elem().Size() &^ (line - 1)
			spans = append(spans, span{v.Pointer() + uintptr(core)*part, part})
		}
	}
	return spans
}

// share gives our speed as a part of the ceiling that is nearest.
func (r *row) share() string {
	ceilings := map[string]float64{}
	for _, c := range r.probes {
		if c.timed() {
			best := slices.Min(c.samples)
			ceilings[c.name] = min(best, cmp.Or(ceilings[c.name], best))
		}
	}
	us, nearest := r.find(ours), ""
	for name, ns := range ceilings {
		if ns > ceilings[nearest] {
			nearest = name
		}
	}
	if !us.timed() || nearest == "" {
		return ""
	}
	return fmt.Sprintf("%.0f%% of %s", 100*ceilings[nearest]/us.ns(), nearest)
}
