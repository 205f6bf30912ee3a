// Command campaign tests many random kernels, and prints a shrunk kernel for each kind of failure.
package main

import (
	"context"
	"flag"
	"fmt"
	"iter"
	"log"
	"os"
	"os/signal"
	"runtime"
	"time"

	"github.com/lanes/lanes/gen/internal/selfcheck"
	"github.com/lanes/lanes/gen/internal/test/fuzz"
)

var (
	first    = flag.Uint64("first", 0, "the first seed")
	count    = flag.Int("count", 1000, "how many kernels to test")
	kind     = flag.String("kind", "", "test only the seeds of this kind, such as guard, view or fast")
	tangles  = flag.Bool("tangles", false, "test loops of tangled carried values, which may be refused")
	batch    = flag.Int("batch", 200, "kernels in one program")
	jobs     = flag.Int("jobs", runtime.GOMAXPROCS(0), "programs to build and run at once")
	arch     = flag.String("arch", runtime.GOARCH, "the architecture; another than this machine's runs under qemu")
	stages   = flag.Bool("stages", false, "run the self-check, with more fuel, instead of machine code; -arch may then be all")
	inputs   = flag.Int("inputs", 400, "with -stages, the most inputs for each variant")
	fuel     = flag.Int64("fuel", 4000, "with -stages, the interpreter's steps for each operation of a variant")
	anyPanic = flag.Bool("any-panic", false, "compare neither the value nor the memory after a panic of machine code")
	quick    = flag.Bool("quick", false, "list the failures, and shrink none")
	shrinks  = flag.Int("shrinks", 2, "failures to shrink for each symptom")
	limit    = flag.Duration("limit", 2*time.Minute, "time to spend shrinking one failure")
	worker   = flag.Bool("worker", false, "interpret one batch for a campaign, which sets this flag itself")
	show     = flag.Bool("print", false, "print the kernels instead of testing them")
)

func main() {
	flag.Parse()
	if min(*count, *batch, *jobs, *inputs) < 1 || *fuel < 1 || flag.NArg() > 0 {
		log.Fatal("-count, -batch, -jobs, -inputs and -fuel must be positive, and there are no other arguments")
	}
	if *kind != "" && (*tangles || !fuzz.Kind(*kind).Exists()) {
		log.Fatalf("-kind: there are no kernels of kind %q", *kind)
	}
	if *arch != "amd64" && *arch != "arm64" && (*arch != "all" || !*stages && !*worker) {
		log.Fatal("-arch must be amd64 or arm64, or with -stages all")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	ok := run(ctx)
	stop()
	if !ok {
		os.Exit(1)
	}
}

func run(ctx context.Context) (ok bool) {
	if *show {
		for kernels := range batches() {
			for _, k := range kernels {
				fmt.Println(k)
			}
		}
		return true
	}
	effort := selfcheck.Effort{Inputs: *inputs, Fuel: *fuel}
	switch {
	case *worker:
		err := serve(ctx, fuzz.Stages(*arch, effort))
		if err != nil {
			log.Print(err)
		}
		return err == nil
	case *stages:
		return newCampaign(inWorker, fuzz.Stages(*arch, effort)).run(ctx)
	}
	return newCampaign(fuzz.On(*arch), fuzz.On(*arch)).run(ctx)
}

// batches yields the kernels that the flags choose.
func batches() iter.Seq[[]*fuzz.Kernel] {
	return func(yield func([]*fuzz.Kernel) bool) {
		seed := *first
		for left := *count; left > 0; left -= *batch {
			var kernels []*fuzz.Kernel
			for ; len(kernels) < min(left, *batch); seed++ {
				if *kind == "" || fuzz.KindOf(seed) == fuzz.Kind(*kind) {
					kernels = append(kernels, generate(seed))
				}
			}
			if !yield(kernels) {
				return
			}
		}
	}
}

func generate(seed uint64) *fuzz.Kernel {
	generate := fuzz.Generate
	if *tangles {
		generate = fuzz.Tangle
	}
	k := generate(seed)
	k.AnyPanic = *anyPanic
	return k
}
