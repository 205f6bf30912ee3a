package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"strings"

	"github.com/lanes/lanes/bench/parallel/loops"
	"github.com/lanes/lanes/esimd"
)

//go:embed peers.py
var torchSource string

// The shape of the matrices, which peers.py repeats.
const loopRows, loopCols = 1 << 14, 1 << 12

// parallelLoops are in the order in which peers.py prints its own.
var parallelLoops = []benchmark{
	{"silu", func(ctx context.Context, b *bench) func() error {
		out, in := output[float32](b, items, asFloat), input[float32](b, items, fraction, 0)
		return func() error { return loops.SiLUOn(ctx, b.q, out, in) }
	}},
	{"sum", func(ctx context.Context, b *bench) func() error {
		var total float32
		in := input[float32](b, items, fraction, 0)
		b.checksum = func() (float64, error) { return float64(total), nil }
		return func() (err error) {
			total, err = loops.SumOn(ctx, b.q, in)
			return err
		}
	}},
	{"softmax", func(ctx context.Context, b *bench) func() error {
		out, in := output[float32](b, items, asFloat), input[float32](b, items, fraction, 0)
		return func() error { return loops.SoftmaxOn(ctx, b.q, out, in, loopCols) }
	}},
	{"matvec", func(ctx context.Context, b *bench) func() error {
		out, w, x := output[float32](b, loopRows, asFloat), input[float32](b, items, fraction, 0), input[float32](b, loopCols, fraction, 0)
		return func() error { return loops.MatVecOn(ctx, b.q, out, w, x) }
	}},
}

func compareWithPyTorch(ctx context.Context, q *esimd.Queue) error {
	var complaint strings.Builder
	python := exec.Command("python3", "-c", torchSource)
	python.Stderr = &complaint
	out, err := python.Output()
	if err != nil {
		return fmt.Errorf("the PyTorch program: %w\n%s", err, &complaint)
	}
	fmt.Printf("\n%-10s %12s %12s %7s\n", "", "Lanes, µs", "PyTorch, µs", "speed")
	peers, product := strings.NewReader(string(out)), 1.0
	for _, b := range parallelLoops {
		var peer result
		_, peerErr := fmt.Fscanln(peers, &peer.seconds, &peer.checksum)
		own, ownErr := b.measure(ctx, q)
		if err := errors.Join(ownErr, peerErr, own.agreesWith(peer, 1e-5)); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		product *= own.printBeside(peer, b.name)
	}
	fmt.Printf("geometric mean of the %d loops: %.2fx\n", len(parallelLoops), math.Pow(product, 1/float64(len(parallelLoops))))
	return nil
}
