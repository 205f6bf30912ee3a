// Package fuzz writes random kernels, tests them against their source, and shrinks those that fail.
//
// Its test runs a small fixed batch. For a long campaign:
//
//	go run ./gen/internal/test/fuzz/campaign -count 20000
//
// Add -quick to list the failures without shrinking them, -kind for one family of kernels, -tangles for
// loops that may be refused, -arch arm64 for NEON under qemu, or -stages for the self-check with more
// fuel, which builds nothing and names the pass at fault. With LANES_TEST_SAVE=folder the
// test programs are built there and not run; on another machine they need no arguments and no files.
package fuzz

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/lanes/lanes/gen/internal/test/kerneltest"
	"github.com/lanes/lanes/gen/internal/test/scratch"
)

const (
	packageName = "random"
	testHeader  = "package " + packageName + "\n\nimport (\n\t\"testing\"\n\n\t. \"" + scratch.Lanes + "/gen/internal/test/difftest\"\n)\n\n"
)

// Batch returns what generate, which is Generate or Tangle, gives for count seeds from first.
func Batch(generate func(seed uint64) *Kernel, first uint64, count int) []*Kernel {
	kernels := make([]*Kernel, count)
	for i := range kernels {
		kernels[i] = generate(first + uint64(i))
	}
	return kernels
}

// Tester gives a result for each kernel.
type Tester func(context.Context, []*Kernel) ([]kerneltest.Result, error)

// On returns a Tester that compiles kernels for arch and runs them.
func On(arch string) Tester {
	return compiled(arch, func(p *kerneltest.Package) *kerneltest.Package { return p })
}

// OnGPU is On for work-item kernels, which it runs on this machine's GPU.
func OnGPU() Tester { return compiled(runtime.GOARCH, (*kerneltest.Package).OnGPU) }

func compiled(arch string, adjust func(*kerneltest.Package) *kerneltest.Package) Tester {
	return doubtfulApart(inModule(func(ctx context.Context, m *scratch.Module, files map[string]string, _ map[string]*Kernel) (map[string]kerneltest.Result, error) {
		// The tool then spends no time on the other architecture.
		for name, text := range files {
			files[name] = "//go:build " + arch + "\n\n" + text
		}
		p, err := kerneltest.Parse(packageName, files)
		if err != nil {
			return nil, err
		}
		p.TimePerKernel = 2 * time.Second
		report, err := kerneltest.Run(ctx, m, arch, adjust(p), p.Kernels)
		return report.Results, err
	}))
}

// doubtfulApart tests the kernels that may be refused by themselves, since one refusal has a whole package generated again.
func doubtfulApart(test Tester) Tester {
	return func(ctx context.Context, kernels []*Kernel) ([]kerneltest.Result, error) {
		results := make([]kerneltest.Result, len(kernels))
		for _, doubtful := range []bool{false, true} {
			part := slices.DeleteFunc(slices.Clone(kernels), func(k *Kernel) bool { return k.mayBeRefused != doubtful })
			if len(part) == 0 {
				continue
			}
			found, err := test(ctx, part)
			if err != nil {
				return nil, err
			}
			for i, k := range part {
				results[slices.Index(kernels, k)] = found[i]
			}
		}
		return results, nil
	}
}

// packageTester tests the files of one package. Its kernels and its results are keyed by twin.
type packageTester func(ctx context.Context, m *scratch.Module, files map[string]string, kernels map[string]*Kernel) (map[string]kerneltest.Result, error)

func inModule(test packageTester) Tester {
	return func(ctx context.Context, kernels []*Kernel) ([]kerneltest.Result, error) {
		files, byTwin, tests := map[string]string{}, map[string]*Kernel{}, testHeader
		suffix := func(i int) string { return fmt.Sprintf("%dn%d", kernels[i].Seed, i) }
		for i, k := range kernels {
			file, test := k.source(suffix(i))
			files["k"+suffix(i)+".go"], byTwin["Kernel"+suffix(i)], tests = file, k, tests+test
		}
		files["random_test.go"] = tests
		m, err := scratch.New(fmt.Sprint("seed", kernels[0].Seed))
		if err != nil {
			return nil, err
		}
		found, err := test(ctx, m, files, byTwin)
		results := make([]kerneltest.Result, len(kernels))
		for i := range kernels {
			results[i] = found["Kernel"+suffix(i)]
		}
		return results, errors.Join(err, m.Close())
	}
}
