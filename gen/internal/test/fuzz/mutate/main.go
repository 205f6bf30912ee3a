// Command mutate shows that the random kernels can fail. It plants faults in the compiler, one at a time,
// and tests batches of kernels until one catches the fault. It needs AVX2, and changes no file:
// the faulty compiler is built through the go command's -overlay.
//
//	go run ./gen/internal/test/fuzz/mutate
//
// The self-check is off, so that machine code has to show the fault. With -selfcheck it alone is on, and nothing runs.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lanes/lanes/gen/internal/selfcheck"
	"github.com/lanes/lanes/gen/internal/test/fuzz"
	"github.com/lanes/lanes/gen/internal/test/kerneltest"
	"github.com/lanes/lanes/gen/internal/test/scratch"
)

var (
	first = flag.Uint64("first", 0, "the first seed")
	count = flag.Int("count", 1000, "kernels to test before a fault counts as missed")
	batch = flag.Int("batch", 20, "kernels in one program")
	only  = flag.String("only", "", "plant the faults whose file matches this expression")
	alone = flag.Bool("selfcheck", false, "count what lanes gen catches by itself")
)

var test = fuzz.On("amd64")

func main() {
	flag.Parse()
	if *count < 1 || *batch < 1 || flag.NArg() > 0 {
		log.Fatal("-count and -batch must be positive, and there are no other arguments")
	}
	chosen, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal("-only: ", err)
	}
	setting := "off"
	if *alone {
		test, setting = fuzz.SelfCheck(), "on"
	}
	if err := os.Setenv(selfcheck.SwitchVar, setting); err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	planted, caught := 0, 0
	for _, f := range faults {
		if !chosen.MatchString(f.file) || ctx.Err() != nil {
			continue
		}
		if *alone && strings.HasPrefix(f.file, "backend/") {
			fmt.Printf("%s: %s: past what the interpreter can follow\n", f.file, f.what)
			continue
		}
		planted++
		if k, err := f.catch(ctx); err != nil {
			fmt.Printf("%s: %s: NOT CAUGHT: %v\n", f.file, f.what, err)
		} else {
			caught++
			fmt.Printf("%s: %s: caught by seed %d\n", f.file, f.what, k.Seed)
		}
	}
	stop()
	fmt.Printf("%d of %d faults caught\n", caught, planted)
	if planted == 0 || caught < planted {
		os.Exit(1)
	}
}

// catch returns a kernel that goes wrong with the fault, and passes without it.
func (f fault) catch(ctx context.Context) (_ *fuzz.Kernel, err error) {
	m, err := scratch.New("mutate")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	k, err := f.search(ctx, m)
	if err != nil {
		return nil, err
	}
	results, err := test(ctx, []*fuzz.Kernel{k})
	if err == nil && results[0].Status != kerneltest.Passed {
		err = fmt.Errorf("seed %d fails without the fault too:\n%s", k.Seed, results[0].Output)
	}
	return k, err
}

// search returns the first kernel that the faulty compiler gets wrong. Its files go in m.
func (f fault) search(ctx context.Context, m *scratch.Module) (_ *fuzz.Kernel, err error) {
	overlay, err := f.overlay(m)
	if err != nil {
		return nil, err
	}
	flags := os.Getenv("GOFLAGS")
	defer func() { err = errors.Join(err, os.Setenv("GOFLAGS", flags)) }()
	if err := os.Setenv("GOFLAGS", fmt.Sprintf("%s '-overlay=%s'", flags, overlay)); err != nil {
		return nil, err
	}
	if _, err := m.Lanes("version"); err != nil {
		return nil, fmt.Errorf("the faulty compiler does not build: %w", err)
	}
	for done := 0; done < *count; done += *batch {
		kernels := fuzz.Batch(fuzz.Generate, *first+uint64(done), min(*batch, *count-done))
		results, err := test(ctx, kernels)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i, result := range results {
			if result.Status != kerneltest.Passed && result.Status != kerneltest.NotRun {
				log.Printf("%s: seed %d %s: %.300s", f.file, kernels[i].Seed, result.Status, result.Output)
				return kernels[i], nil
			}
		}
	}
	return nil, fmt.Errorf("none of %d kernels goes wrong", *count)
}

// overlay writes the faulty file and the overlay that stands it in, and returns the overlay's path.
func (f fault) overlay(m *scratch.Module) (string, error) {
	path := filepath.Join(m.Checkout(), "gen", "internal", f.file)
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if n := strings.Count(string(text), f.right); n != 1 {
		return "", fmt.Errorf("%s holds %q %d times and not once: update the table of faults", f.file, f.right, n)
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{path: filepath.Join(m.Dir, "faulty.txt")}})
	return filepath.Join(m.Dir, "overlay.json"),
		errors.Join(err, m.Write("faulty.txt", strings.Replace(string(text), f.right, f.wrong, 1)), m.Write("overlay.json", string(overlay)))
}
