// Command gpu times work-item kernels on the first GPU, beside the same kernels in CUDA C++, which it builds with nvcc.
// Both sides may fuse multiplications with additions, and both round divisions and square roots correctly.
// It also times parallel loops beside PyTorch.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/lanes/lanes/bench/internal/suite"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/cuda"
)

//go:embed peers.cu
var peersSource []byte

// A time is the median of some batches of launches, each followed by one wait.
const batches, launches = 15, 20

type result struct {
	seconds  float64 // for one launch
	checksum float64 // of the output of the first
}

func (r result) agreesWith(peer result, tolerance float64) error {
	if math.Abs(r.checksum-peer.checksum) <= tolerance*peer.checksum {
		return nil
	}
	return fmt.Errorf("the outputs differ: their checksums are %v and %v", r.checksum, peer.checksum)
}

func (r result) printBeside(peer result, name string) (speed float64) {
	speed = peer.seconds / r.seconds
	fmt.Printf("%-10s %12.1f %12.1f %6.2fx\n", name, 1e6*r.seconds, 1e6*peer.seconds, speed)
	return speed
}

var onlyLoops = flag.Bool("loops", false, "time only the parallel loops")

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) (err error) {
	devices, err := cuda.Devices()
	if err != nil {
		return err
	}
	q, err := cuda.NewQueue(0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, q.Close()) }()
	fmt.Println(devices[0])
	if *onlyLoops {
		return compareWithPyTorch(ctx, q)
	}
	return errors.Join(compareWithCUDA(ctx, q, devices[0]), measureTransfers(ctx, q), compareWithPyTorch(ctx, q))
}

func compareWithCUDA(ctx context.Context, q *esimd.Queue, device cuda.Device) (err error) {
	dir, err := os.MkdirTemp("", "lanes-gpu")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	peers, err := buildPeers(dir, device)
	if err != nil {
		return err
	}

	fmt.Printf("\n%-10s %12s %12s %7s\n", "", "Lanes, µs", "nvcc, µs", "speed")
	product, seconds := 1.0, map[string]float64{}
	for i, b := range append(slices.Clone(benchmarks), launchAndWait) {
		own, ownErr := b.measure(ctx, q)
		peer, peerErr := measurePeer(peers, b.name)
		if err := errors.Join(ownErr, peerErr, own.agreesWith(peer, 1e-7)); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		speed := own.printBeside(peer, b.name)
		if seconds[b.name] = own.seconds; i < len(benchmarks) {
			product *= speed
		}
	}
	copied, err := measurePeer(peers, "copy")
	if err != nil {
		return err
	}
	saxpyRate, copyRate := 12*saxpyItems/seconds["saxpy"], 8*saxpyItems/copied.seconds
	fmt.Printf("\ngeometric mean of the %d kernels: %.2fx\n", len(benchmarks), math.Pow(product, 1/float64(len(benchmarks))))
	fmt.Printf("saxpy moves %.0f GB/s, %.0f%% of the %.0f GB/s of a copy on the device\n", saxpyRate/1e9, 100*saxpyRate/copyRate, copyRate/1e9)
	return nil
}

func buildPeers(dir string, device cuda.Device) (string, error) {
	program := filepath.Join(dir, "peers")
	if err := os.WriteFile(program+".cu", peersSource, 0o666); err != nil {
		return "", err
	}
	arch := fmt.Sprintf("-arch=sm_%d%d", device.Major, device.Minor)
	if out, err := exec.Command("nvcc", "-O3", arch, "-o", program, program+".cu").CombinedOutput(); err != nil {
		return "", fmt.Errorf("nvcc: %w\n%s", err, out)
	}
	return program, nil
}

func measurePeer(program, name string) (r result, err error) {
	out, err := exec.Command(program, name).CombinedOutput()
	if err == nil {
		_, err = fmt.Sscan(string(out), &r.seconds, &r.checksum)
	}
	if err != nil {
		return r, fmt.Errorf("the CUDA program: %w\n%s", err, out)
	}
	return r, nil
}

func (c benchmark) measure(ctx context.Context, q *esimd.Queue) (r result, err error) {
	b := &bench{q: q}
	defer func() { err = errors.Join(err, b.close()) }()
	launch := c.prepare(ctx, b)
	if b.err != nil {
		return r, b.err
	}
	if err := launch(); err != nil {
		return r, err
	}
	if r.checksum, err = b.checksum(); err != nil {
		return r, err
	}
	r.seconds, err = median(ctx, q, launches, launch)
	return r, err
}

// median returns the seconds that one call of work takes.
func median(ctx context.Context, q *esimd.Queue, calls int, work func() error) (float64, error) {
	seconds := make([]float64, batches)
	for batch := range seconds {
		start := time.Now()
		for range calls {
			if err := work(); err != nil {
				return 0, err
			}
		}
		if err := q.Wait(ctx); err != nil {
			return 0, err
		}
		seconds[batch] = time.Since(start).Seconds() / float64(calls)
	}
	slices.Sort(seconds)
	return seconds[batches/2], nil
}

func measureTransfers(ctx context.Context, q *esimd.Queue) error {
	host := slices.Repeat([]byte{1}, 256<<20)
	buffer, err := esimd.NewBuffer[byte](q, len(host))
	if err != nil {
		return err
	}
	write, writeErr := median(ctx, q, 1, func() error { return buffer.Write(ctx, host) })
	read, readErr := median(ctx, q, 1, func() error { return buffer.Read(ctx, host) })
	if err := errors.Join(writeErr, readErr, buffer.Close()); err != nil {
		return err
	}
	fmt.Printf("Buffer.Write moves %.1f GB/s and Buffer.Read %.1f GB/s\n", float64(len(host))/write/1e9, float64(len(host))/read/1e9)
	return nil
}

// fraction returns the bits of a float32 from 0 to 1.
func fraction(i uint32) uint32 { return math.Float32bits(suite.Fraction(i)) }
