// Package isatest runs tests and benchmarks once on each instruction set.
package isatest

import (
	"testing"

	"github.com/lanes/lanes/internal/isa"
)

// Runner is a *testing.T or a *testing.B.
type Runner[R any] interface {
	Run(name string, body func(R)) bool
}

// Each runs body as a subtest named isa=NAME: a test for each available bundle, and a benchmark for each instruction set.
// The choice is process-wide, so neither the caller nor body may be parallel.
func Each[R Runner[R]](r R, body func(R)) {
	bundles := isa.AvailableBundles()
	if _, isTest := Runner[R](r).(interface{ Parallel() }); !isTest {
		bundles = nil
		for _, level := range isa.Available() {
			bundles = append(bundles, level.Whole())
		}
	}
	for _, bundle := range bundles {
		r.Run("isa="+bundle.Name, func(r R) {
			defer isa.Use(bundle)()
			body(r)
		})
	}
}

var (
	_ Runner[*testing.T] = (*testing.T)(nil)
	_ Runner[*testing.B] = (*testing.B)(nil)
)
