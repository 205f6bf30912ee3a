package main

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"

	"github.com/lanes/lanes/bench/internal/suite"
)

// ceilingsOf returns contenders that do only a problem's arithmetic, or only read each of its slices once.
// They share that work among so many cores.
func ceilingsOf(p suite.Problem, probes *peer, cores int) (ceilings []*contender) {
	add := func(name, symbol string, args func(core int) []any) {
		ceilings = append(ceilings, &contender{name: name, run: onCores(probes, symbol, cores, args)})
	}
	if p.Flops > 0 {
		add("FMA", "ceiling_fma", func(int) []any { return []any{p.Flops / cores} })
	}
	if p.Bytes > 0 {
		add("bandwidth", "ceiling_read", func(core int) []any {
			spans := spansOf(p.Args, core, cores)
			return []any{spans, len(spans)}
		})
	}
	return ceilings
}

func onCores(probes *peer, symbol string, cores int, argsOf func(core int) []any) func(times int) {
	runs := make([]func(int), cores)
	for core := range runs {
		args := argsOf(core)
		run := probes.bind(symbol, args)
		runs[core] = func(times int) {
			run(times)
			runtime.KeepAlive(args)
		}
	}
	return func(times int) {
		var others sync.WaitGroup
		for _, run := range runs[1:] {
			others.Go(func() { run(times) })
		}
		runs[0](times)
		others.Wait()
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
	us, least, name := r.find(ours), 0.0, ""
	for _, c := range r.ceilings {
		if c.timed() && c.ns() > least {
			least, name = c.ns(), c.name
		}
	}
	if !us.timed() || name == "" {
		return ""
	}
	return fmt.Sprintf("%.0f%% of %s", 100*least/us.ns(), name)
}
