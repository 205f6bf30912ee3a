// Command cover measures how many of the statements of the compiler's passes the random kernels reach.
// It only generates code, for every CPU target, and runs none.
//
//	go run ./gen/internal/test/fuzz/cover -o cover.out && go tool cover -html cover.out
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/lanes/lanes/gen/internal/test/fuzz"
	"github.com/lanes/lanes/gen/internal/test/scratch"
)

const (
	passes    = scratch.Lanes + "/gen/internal/pass/"
	tool      = scratch.Lanes + "/cmd/lanes"
	batchSize = 250
)

var (
	first   = flag.Uint64("first", 0, "the first seed")
	count   = flag.Int("count", 1000, "how many kernels to compile")
	tangles = flag.Int("tangles", 500, "how many tangles to compile beside them")
	output  = flag.String("o", "", "write the profile to this file")
)

func main() {
	flag.Parse()
	if *count < 0 || *tangles < 0 || *count+*tangles == 0 || flag.NArg() > 0 {
		log.Fatal("-count and -tangles must ask for some kernels, and there are no other arguments")
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	m, err := scratch.New("cover")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	// A program writes its counters only if its main package is covered too.
	lanes, err := m.Build(runtime.GOARCH, "lanes", "build", "-cover", "-coverpkg", passes+"...,"+tool, tool)
	if err != nil {
		return err
	}
	for _, kernels := range [][]*fuzz.Kernel{fuzz.Batch(fuzz.Generate, *first, *count), fuzz.Batch(fuzz.Tangle, *first, *tangles)} {
		for batch := range slices.Chunk(kernels, batchSize) {
			if err := generate(m, lanes.Path, batch); err != nil {
				return err
			}
		}
	}
	profile := filepath.Join(m.Dir, "cover.out")
	if *output != "" {
		if profile, err = filepath.Abs(*output); err != nil {
			return err
		}
	}
	if _, err := m.Go(runtime.GOARCH, "tool", "covdata", "textfmt", "-i", m.Dir, "-pkg", passes+"...", "-o", profile); err != nil {
		return err
	}
	return report(profile)
}

// generate compiles kernels with the given tool, which leaves its counters in m.
func generate(m *scratch.Module, lanes string, kernels []*fuzz.Kernel) error {
	err := os.RemoveAll(filepath.Join(m.Dir, "random"))
	for _, k := range kernels {
		err = errors.Join(err, m.Write(fmt.Sprintf("random/k%d.go", k.Seed), k.String()))
	}
	if err != nil {
		return err
	}
	cmd := exec.Command(lanes, "gen", "./random")
	cmd.Dir = m.Dir
	cmd.Env = append(cmd.Environ(), "GOCOVERDIR="+m.Dir, "GOWORK=off", "GOGC=400")
	// One kernel's refusal does not keep the others from being compiled.
	out, err := cmd.CombinedOutput()
	if err != nil && !bytes.Contains(out, []byte(".go:")) {
		return fmt.Errorf("seeds from %d: %w\n%s", kernels[0].Seed, err, out)
	}
	return nil
}

type tally struct{ reached, statements int }

func (t tally) plus(b cover.ProfileBlock) tally {
	return tally{t.reached + min(b.Count, 1)*b.NumStmt, t.statements + b.NumStmt}
}

func (t tally) String() string {
	return fmt.Sprintf("%5.1f%%  %d of %d statements", 100*float64(t.reached)/float64(t.statements), t.reached, t.statements)
}

func report(profile string) error {
	files, err := cover.ParseProfiles(profile)
	if err != nil {
		return err
	}
	byPass, total := map[string]tally{}, tally{}
	for _, file := range files {
		pass := path.Dir(strings.TrimPrefix(file.FileName, passes))
		for _, b := range file.Blocks {
			byPass[pass], total = byPass[pass].plus(b), total.plus(b)
		}
	}
	for _, pass := range slices.Sorted(maps.Keys(byPass)) {
		fmt.Printf("%-12s%s\n", pass, byPass[pass])
	}
	fmt.Printf("%-12s%s\n", "all", total)
	return nil
}
