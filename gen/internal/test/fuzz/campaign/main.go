// Command campaign tests many random kernels, and prints a shrunk kernel for each kind of failure.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"time"

	"github.com/lanes/lanes/gen/internal/test/fuzz"
	"github.com/lanes/lanes/gen/internal/test/kerneltest"
)

var (
	first   = flag.Uint64("first", 0, "the first seed")
	count   = flag.Int("count", 1000, "how many kernels to test")
	batch   = flag.Int("batch", 100, "kernels in one program")
	jobs    = flag.Int("jobs", runtime.GOMAXPROCS(0), "programs to build and run at once")
	arch    = flag.String("arch", runtime.GOARCH, "the architecture; another than this machine's runs under qemu")
	shrinks = flag.Int("shrinks", 2, "failures to shrink for each symptom")
	limit   = flag.Duration("limit", 2*time.Minute, "time to spend shrinking one failure")
	stages  = flag.Bool("stages", false, "interpret the IR after each pass instead of running machine code")
	tangles = flag.Bool("tangles", false, "test loops of tangled carried values, which may be refused")
	show    = flag.Bool("print", false, "print the kernels instead of testing them")
)

type campaign struct {
	generate func(seed uint64) *fuzz.Kernel
	test     fuzz.Tester

	mu       sync.Mutex
	statuses map[kerneltest.Status]int
	symptoms map[string]int
	broken   bool // some batch could not be tested
	excused  int
}

func main() {
	flag.Parse()
	if *count < 1 || *batch < 1 || *jobs < 1 || flag.NArg() > 0 {
		log.Fatal("-count, -batch and -jobs must be positive, and there are no other arguments")
	}
	generate := fuzz.Generate
	if *tangles {
		generate = fuzz.Tangle
	}
	if *show {
		for _, k := range fuzz.Batch(generate, *first, *count) {
			fmt.Println(k)
		}
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	c := &campaign{generate: generate, test: fuzz.On(*arch), statuses: map[kerneltest.Status]int{}, symptoms: map[string]int{}}
	if *stages {
		c.test = fuzz.Stages(*arch)
	}
	c.run(ctx)
	stop()
	if c.broken || c.statuses[kerneltest.Passed]+c.statuses[kerneltest.NotRun]+c.excused < *count {
		os.Exit(1)
	}
}

func (c *campaign) run(ctx context.Context) {
	var wg sync.WaitGroup
	slots := make(chan struct{}, *jobs)
	for done := 0; done < *count && ctx.Err() == nil; done += *batch {
		slots <- struct{}{}
		wg.Go(func() {
			c.runBatch(ctx, fuzz.Batch(c.generate, *first+uint64(done), min(*batch, *count-done)))
			<-slots
		})
	}
	wg.Wait()
}

func (c *campaign) runBatch(ctx context.Context, kernels []*fuzz.Kernel) {
	results, err := c.test(ctx, kernels)
	var chosen []int
	c.mu.Lock()
	if err != nil {
		log.Printf("seeds from %d: %v", kernels[0].Seed, err)
		c.broken, results = true, nil
	}
	for i, result := range results {
		if c.statuses[result.Status]++; result.Status == kerneltest.Passed || result.Status == kerneltest.NotRun {
			continue
		}
		if kernels[i].Excuses(result) {
			c.excused++
			continue
		}
		symptom := fuzz.Symptom(result)
		fmt.Printf("seed %d: %s\n", kernels[i].Seed, symptom)
		if c.symptoms[symptom]++; c.symptoms[symptom] <= *shrinks {
			chosen = append(chosen, i)
		}
	}
	log.Print(c.statuses)
	c.mu.Unlock()

	for _, i := range chosen {
		limited, cancel := context.WithTimeout(ctx, *limit)
		k, result := fuzz.Shrink(limited, c.test, kernels[i], results[i])
		cancel()
		fmt.Printf("\n==== seed %d, shrunk: %s\n%s\n%s\n", k.Seed, result.Status, result.Output, k)
	}
}
