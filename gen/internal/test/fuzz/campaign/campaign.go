package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"sync"

	"github.com/lanes/lanes/gen/internal/test/fuzz"
	"github.com/lanes/lanes/gen/internal/test/kerneltest"
	"github.com/lanes/lanes/gen/internal/test/scratch"
)

type campaign struct {
	test, retest fuzz.Tester // for batches, and for kernels that shrink

	mu       sync.Mutex
	statuses map[kerneltest.Status]int // apart from the excused
	symptoms map[string]int
	excused  int
	fine     int // passed, excused, or saved to run elsewhere
}

func newCampaign(test, retest fuzz.Tester) *campaign {
	return &campaign{test: test, retest: retest, statuses: map[kerneltest.Status]int{}, symptoms: map[string]int{}}
}

// run reports whether every kernel is fine.
func (c *campaign) run(ctx context.Context) bool {
	var wg sync.WaitGroup
	slots := make(chan struct{}, *jobs)
	for kernels := range batches() {
		slots <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		wg.Go(func() {
			c.runBatch(ctx, kernels)
			<-slots
		})
	}
	wg.Wait()
	return c.fine == *count
}

func (c *campaign) runBatch(ctx context.Context, kernels []*fuzz.Kernel) {
	results, err := c.test(ctx, kernels)
	if err != nil {
		log.Printf("seeds from %d: %v", kernels[0].Seed, err)
		return
	}
	for _, i := range c.record(kernels, results) {
		limited, cancel := context.WithTimeout(ctx, *limit)
		k, result := fuzz.Shrink(limited, c.retest, kernels[i], results[i])
		cancel()
		fmt.Printf("\n==== seed %d, shrunk: %s\n%s\n%s\n", k.Seed, result.Status, result.Output, k)
	}
}

// record counts a batch's results and lists its failures. It returns the indices of those to shrink.
func (c *campaign) record(kernels []*fuzz.Kernel, results []kerneltest.Result) (toShrink []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, result := range results {
		k := kernels[i]
		if k.Excuses(result) {
			c.excused++
			c.fine++
			continue
		}
		c.statuses[result.Status]++
		if result.Status == kerneltest.Passed || result.Status == kerneltest.NotRun && os.Getenv(scratch.SaveVar) != "" {
			c.fine++
			continue
		}
		fmt.Printf("seed %d (%s) %s: %s\n", k.Seed, k.Kind, result.Status, fuzz.Headline(result))
		symptom := fuzz.Symptom(result)
		c.symptoms[symptom]++
		// What ended a worker would end the campaign, in whose process kernels shrink.
		fatal := *stages && result.Status == kerneltest.Crashed
		if c.symptoms[symptom] <= *shrinks && !*quick && !fatal && result.Status != kerneltest.NotRun {
			toShrink = append(toShrink, i)
		}
	}
	log.Printf("%v, and %d refused for a dependence that they may have", c.statuses, c.excused)
	return toShrink
}
