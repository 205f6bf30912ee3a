package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/lanes/lanes/bench/internal/race"
	"github.com/lanes/lanes/bench/internal/suite"
)

//go:embed native/peers.c
var peersSource []byte

// buildPeers returns the C program for each width of vector, since gcc prefers 256 bits on most CPUs that have 512.
func buildPeers(dir string) (programs []string, err error) {
	for _, bits := range []string{"256", "512"} {
		program := filepath.Join(dir, bits)
		gcc := exec.Command("gcc", "-O3", "-march=native", "-ffast-math", "-fopenmp", "-mprefer-vector-width="+bits, "-o", program, "-xc", "-", "-lm")
		gcc.Stdin = bytes.NewReader(peersSource)
		if out, err := gcc.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("gcc: %w\n%s", err, out)
		}
		programs = append(programs, program)
	}
	return programs, nil
}

func timePeer(program, name string) (ns, checksum float64, err error) {
	peer := exec.Command(program, name, fmt.Sprint(turn.Seconds()))
	peer.Env = append([]string{"OMP_PROC_BIND=true"}, os.Environ()...)
	out, err := peer.CombinedOutput()
	if err == nil {
		_, err = fmt.Sscan(string(out), &ns, &checksum)
	}
	if err != nil {
		return 0, 0, fmt.Errorf("the C program: %w\n%s", err, out)
	}
	return ns, checksum, nil
}

func compareWithOpenMP() (err error) {
	dir, err := os.MkdirTemp("", "lanes-openmp")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	programs, err := buildPeers(dir)
	if err != nil {
		return err
	}
	fmt.Print("| Loop | Lanes | OpenMP | Ratio |\n|---|--:|--:|--:|\n")
	product := 1.0
	for _, c := range mixed {
		d := newData()
		var own race.Samples
		peers := make([]race.Samples, len(programs))
		for range *rounds {
			own = append(own, timeOf(func() { c.run(d) }))
			for i, program := range programs {
				ns, checksum, err := timePeer(program, c.name)
				if err != nil {
					return err
				}
				if !(math.Abs(d.checksum()-checksum) <= c.tolerance*checksum) {
					return fmt.Errorf("%s: the outputs differ: their checksums are %v and %v", c.name, d.checksum(), checksum)
				}
				peers[i] = append(peers[i], ns)
			}
		}
		peer := min(peers[0].Median(), peers[1].Median())
		fmt.Printf("| %s | %s | %s | %.2f |\n", c.name, suite.FormatTime(own.Median()), suite.FormatTime(peer), peer/own.Median())
		product *= peer / own.Median()
	}
	fmt.Printf("| Geometric mean | | | %.2f |\n", math.Pow(product, 1/float64(len(mixed))))
	return nil
}
