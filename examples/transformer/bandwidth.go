package main

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/lanes/lanes/esimd"
)

// A core reads fastest from several places at once, each of which its prefetcher follows.
const streams, stretch = 4, 4096

// readAll sums x. Each of sums gets a stretch of each quarter.
//
//lanes:compile ReadAll fast gpu
func readAll(sums, x []float32) {
	quarter := len(x) / streams
	//lanes:parallel
	for r := range sums {
		x := x[r*stretch:]
		a, b, c, d := x[:stretch], x[quarter:][:stretch], x[2*quarter:][:stretch], x[3*quarter:][:stretch]
		var sum float32
		for i := range stretch {
			sum += a[i] + b[i] + c[i] + d[i]
		}
		sums[r] = sum
	}
}

// bandwidth returns the bytes a second at which q's device reads an array of about that size.
func bandwidth(ctx context.Context, q *esimd.Queue, bytes int) (float64, error) {
	rows := max(bytes/(4*streams*stretch), 1)
	x, xErr := esimd.NewBuffer[float32](q, rows*streams*stretch)
	sums, sumsErr := esimd.NewBuffer[float32](q, rows)
	if err := errors.Join(xErr, sumsErr); err != nil {
		return 0, err
	}
	// Pages that were never written would all be the same page of zeros.
	if err := RandomizeOn(ctx, q, x, 0, 0, 1); err != nil {
		return 0, err
	}
	took, err := fastest(ctx, q, func() error { return ReadAllOn(ctx, q, sums, x) })
	return float64(4*x.Len()) / took.Seconds(), errors.Join(err, x.Close(), sums.Close())
}

// fastest returns the least time that work takes on q, of several rounds.
func fastest(ctx context.Context, q *esimd.Queue, work func() error) (time.Duration, error) {
	const rounds = 10
	least := time.Duration(math.MaxInt64)
	for range rounds {
		start := time.Now()
		if err := errors.Join(work(), q.Wait(ctx)); err != nil {
			return 0, err
		}
		least = min(least, time.Since(start))
	}
	return least, nil
}
