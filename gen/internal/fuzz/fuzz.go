// Package fuzz writes random kernels, tests them against their source, and shrinks those that fail.
//
// Its test runs a small fixed batch. For a long campaign:
//
//	go run ./gen/internal/fuzz/campaign -count 20000
//
// Add -arch arm64 for NEON under qemu. With LANES_TEST_SAVE=folder the test programs are built
// there and not run; on another machine they need no arguments and no files.
package fuzz

import (
	"context"
	"errors"
	"fmt"

	"github.com/lanes/lanes/gen/internal/kerneltest"
	"github.com/lanes/lanes/gen/internal/scratch"
)

const (
	packageName = "random"
	testHeader  = "package " + packageName + "\n\nimport (\n\t\"testing\"\n\n\t. \"" + scratch.Lanes + "/gen/internal/differ\"\n)\n\n"
)

// Batch returns the kernels of count seeds from first.
func Batch(first uint64, count int) []*Kernel {
	kernels := make([]*Kernel, count)
	for i := range kernels {
		kernels[i] = Generate(first + uint64(i))
	}
	return kernels
}

// Tester gives a result for each kernel.
type Tester func(context.Context, []*Kernel) ([]kerneltest.Result, error)

// On returns a Tester that compiles kernels for arch and runs them. One call builds one program.
func On(arch string) Tester {
	return func(ctx context.Context, kernels []*Kernel) (results []kerneltest.Result, err error) {
		files, tests := map[string]string{}, testHeader
		suffix := func(i int) string { return fmt.Sprintf("%dn%d", kernels[i].Seed, i) }
		for i, k := range kernels {
			file, test := k.source(suffix(i))
			files["k"+suffix(i)+".go"], tests = file, tests+test
		}
		files["random_test.go"] = tests
		p, err := kerneltest.Parse(packageName, files)
		if err != nil {
			return nil, err
		}
		m, err := scratch.New(fmt.Sprint("seed", kernels[0].Seed))
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, m.Close()) }()
		report, err := kerneltest.Run(ctx, m, arch, p, p.Kernels)
		for i := range kernels {
			results = append(results, report.Results["Kernel"+suffix(i)])
		}
		return results, err
	}
}
