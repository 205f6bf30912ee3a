// Command nbody lets two galaxies collide, on the CPU or on a GPU, and writes a picture of the result.
// The bodies stay in buffers on the device from the first step to the last.
//
//	go run ./examples/nbody -device cuda -bodies 100000 -o galaxies.png
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/cuda"
)

const (
	dt           = 0.005
	side, reach  = 800, 3 // of the picture, in pixels, and in space from its centre
	exposedSteps = 12     // the last ones, so that the bodies leave short trails
	reportEvery  = 10     // steps
)

func main() {
	device := flag.String("device", "cpu", "where to run: cpu or cuda")
	bodies := flag.Int("bodies", 4096, "how many bodies")
	steps := flag.Int("steps", 1000, "how many steps")
	path := flag.String("o", "nbody.png", "the picture to write")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("nbody: ")
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q: name the picture with -o", flag.Arg(0))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *device, *bodies, *steps, *path, os.Stderr)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, device string, bodies, steps int, path string, progress io.Writer) error {
	const maxBodies = 1 << 24
	if bodies < 2 || bodies > maxBodies || steps < 1 {
		return fmt.Errorf("-bodies must be from 2 to %d, and -steps at least 1", maxBodies)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return err
	}
	q, err := open(device)
	if err != nil {
		return err
	}
	picture, err := simulate(ctx, q, bodies, steps, progress)
	if err = errors.Join(err, q.Close()); err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o666)
}

func open(device string) (*esimd.Queue, error) {
	switch device {
	case "cpu":
		return esimd.NewQueue(), nil
	case "cuda":
		return cuda.NewQueue(0)
	}
	return nil, fmt.Errorf("-device is %q; it must be cpu or cuda", device)
}

// simulate leaves its buffers for the queue's Close to free.
func simulate(ctx context.Context, q *esimd.Queue, n, steps int, progress io.Writer) (image.Image, error) {
	now, nowErr := esimd.NewBuffer[body](q, n)
	next, nextErr := esimd.NewBuffer[body](q, n)
	velocities, velocitiesErr := esimd.NewBuffer[vector](q, n)
	counts, countsErr := esimd.NewBuffer[uint32](q, side*side)
	if err := errors.Join(nowErr, nextErr, velocitiesErr, countsErr); err != nil {
		return nil, err
	}
	firstBodies, firstVelocities := galaxies(n)
	if err := errors.Join(now.Write(ctx, firstBodies), velocities.Write(ctx, firstVelocities)); err != nil {
		return nil, err
	}

	defer func() { _, _ = fmt.Fprintln(progress) }()
	start := time.Now()
	for step := 1; step <= steps; step++ {
		err := AdvanceOn(ctx, q, esimd.Over(n).Tile(groupSize), next, now, velocities, dt)
		now, next = next, now
		if err == nil && step > steps-exposedSteps {
			err = ExposeOn(ctx, q, esimd.Over(n), counts, now, side, reach)
		}
		if err == nil && (step%reportEvery == 0 || step == steps) {
			err = q.Wait(ctx)
			pairs := float64(n) * float64(n) * float64(step)
			_, _ = fmt.Fprintf(progress, "\rstep %d of %d, %.1f billion pairs a second ", step, steps, pairs/time.Since(start).Seconds()/1e9)
		}
		if err != nil {
			return nil, err
		}
	}
	exposure := make([]uint32, side*side)
	if err := counts.Read(ctx, exposure); err != nil {
		return nil, err
	}
	return develop(exposure, side), nil
}
