package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/lanes/lanes/gen/internal/test/fuzz"
	"github.com/lanes/lanes/gen/internal/test/kerneltest"
)

// A worker that takes longer than this hangs, even on a busy machine.
const (
	timeToStart   = 2 * time.Minute
	timePerKernel = 2 * time.Second
)

// inWorker tests kernels, which must not have shrunk, in another run of this command. If a pass overflows the stack
// or never ends, that costs the worker, and halves of the batch are tried until the kernel stands alone.
func inWorker(ctx context.Context, kernels []*fuzz.Kernel) ([]kerneltest.Result, error) {
	results, err := runWorker(ctx, kernels)
	switch {
	case err == nil || ctx.Err() != nil:
		return results, err
	case len(kernels) == 1:
		return []kerneltest.Result{{Status: kerneltest.Crashed, Output: err.Error()}}, nil
	}
	results = nil
	for half := range slices.Chunk(kernels, (len(kernels)+1)/2) {
		more, err := inWorker(ctx, half)
		if err != nil {
			return nil, err
		}
		results = append(results, more...)
	}
	return results, nil
}

func runWorker(ctx context.Context, kernels []*fuzz.Kernel) (results []kerneltest.Result, _ error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var seeds []uint64
	for _, k := range kernels {
		seeds = append(seeds, k.Seed)
	}
	request, err := json.Marshal(seeds)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, timeToStart+timePerKernel*time.Duration(len(kernels)))
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(limited, self, append([]string{"-worker"}, os.Args[1:]...)...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(request), &stderr
	// Collecting less often saves a compiler about a quarter of its time.
	cmd.Env = append(cmd.Environ(), "GOGC=400")
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%w\n%.4000s", err, &stderr)
	}
	if _, err := stderr.WriteTo(os.Stderr); err != nil { // such as LANES_DUMP's listing
		return nil, err
	}
	err = json.Unmarshal(out, &results)
	return results, err
}

// serve is the worker's side: seeds come from standard input, and results go to standard output.
func serve(ctx context.Context, test fuzz.Tester) error {
	var seeds []uint64
	if err := json.NewDecoder(os.Stdin).Decode(&seeds); err != nil {
		return err
	}
	var kernels []*fuzz.Kernel
	for _, seed := range seeds {
		kernels = append(kernels, generate(seed))
	}
	results, err := test(ctx, kernels)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(results)
}
