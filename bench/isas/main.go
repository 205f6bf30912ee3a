// Command isas prints two Markdown tables: the speed of the benchmarks on this CPU's best instruction set over
// the one below it, and how the work-group kernels scale over the cores.
//
//	go run -ldflags=-funcalign=64 ./bench/isas [-run REGEXP] [-time 1s]
package main

import (
	"flag"
	"fmt"
	"log"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/lanes/lanes/bench/internal/suite"
)

func main() {
	pattern := flag.String("run", "", "run only the benchmarks that match this `regexp`")
	budget := flag.Duration("time", time.Second, "time spent on each line of the first table, and on each of the 33 turns of a line of the second")
	flag.Parse()
	log.SetFlags(0)
	wanted, err := regexp.Compile(*pattern)
	if err != nil {
		log.Fatal(err)
	}
	chosen := func(all []suite.Benchmark) []suite.Benchmark {
		return slices.DeleteFunc(slices.Clone(all), func(b suite.Benchmark) bool { return !wanted.MatchString(b.Name) })
	}
	cpu := &cpuid.CPU
	fmt.Printf("%s (family %d, model %d), %d cores, %d KiB of L2 each, %s\n",
		cpu.BrandName, cpu.Family, cpu.Model, runtime.GOMAXPROCS(0), cpu.Cache.L2>>10, runtime.Version())
	if err := compareLevels(chosen(slices.Concat(suite.Loops, suite.Groups)), *budget); err != nil {
		log.Fatal(err)
	}
	compareCores(chosen(slices.Concat(suite.Groups, suite.LargeGroups)), *budget)
}
