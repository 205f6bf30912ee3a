// Command peers checks compiled kernels and their peers against plain Go, times them in turns,
// and prints Markdown tables. run.sh builds and starts it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/bench/internal/suite"
	"github.com/lanes/lanes/bench/peers/gopeers"
)

var (
	peersFlag = flag.String("peers", "build", "the `folder` that build.sh filled")
	runFlag   = flag.String("run", "", "run only the kernels that match this `regexp`")
	chartFlag = flag.String("chart", "", "draw the ratios in this SVG `file`")
	budget    = flag.Duration("time", 3*time.Second, "time spent on each kernel; 0 only checks results")
	median    = flag.Bool("median", false, "report the median round instead of the best")
)

var tables = []*table{
	{name: "loops", summarized: true, benchmarks: suite.Loops, unmarked: true, ceilings: true},
	{name: "workloads", summarized: true, benchmarks: suite.Workloads},
	{name: "groups", summarized: true, benchmarks: suite.Groups, rival: "pocl", cores: runtime.GOMAXPROCS(0), ceilings: true},
	{name: "Vec", benchmarks: []suite.Benchmark{suite.VecSgemm}, rival: "openblas", ceilings: true},
	{name: "others", benchmarks: slices.Concat(suite.Variants, []suite.Benchmark{suite.Empty}), ceilings: true},
}

func main() {
	flag.Parse()
	if flag.NArg() != 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

func run() error {
	selected, err := regexp.Compile(*runFlag)
	if err := errors.Join(err, asm.EnvError()); err != nil {
		return err
	}
	fmt.Printf("cpu: %s, %d cores\n%s: %s\n%s: %s\n", cpuid.CPU.BrandName, runtime.NumCPU(), plainGo, runtime.Version(), ours, asm.Active())
	peers, err := openPeers(*peersFlag)
	if err != nil {
		return err
	}
	probes, err := openPeer(filepath.Join(*peersFlag, "ceilings"), "probes")
	if err != nil {
		return err
	}
	var failures []error
	for _, t := range tables {
		for _, b := range t.benchmarks {
			if selected.MatchString(b.Name) {
				r := t.newRow(b, peers)
				if t.ceilings {
					r.probes = probesOf(r.problem, probes, max(t.cores, 1))
				}
				failures = append(failures, r.verify())
				r.measure(*budget)
				t.rows = append(t.rows, r)
			}
		}
		t.print()
	}
	if len(failures) == 0 {
		return fmt.Errorf("no kernel matches %q", *runFlag)
	}
	fmt.Println()
	unaided := *tables[0]
	unaided.name, unaided.except = "without the intrinsics of "+gopeers.Intrinsics, gopeers.Intrinsics
	withoutMarks := *tables[0]
	withoutMarks.name, withoutMarks.subject, withoutMarks.rival = "loops without their marks, over the same with them", unmarked, ours
	for _, t := range slices.Concat([]*table{&withoutMarks, &unaided}, tables) {
		if summary := t.summary(); summary != "" {
			fmt.Println(summary)
		}
	}
	if *chartFlag != "" && *budget != 0 {
		machine := fmt.Sprintf("%s, %d cores, %s. Loops run on one core, groups on all.", cpuid.CPU.BrandName, runtime.NumCPU(), asm.Active())
		failures = append(failures, writeChart(*chartFlag, machine))
	}
	return errors.Join(failures...)
}

func openPeers(dir string) ([]*peer, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.so"))
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("%s holds no peers; run.sh builds them", dir)
	}
	var peers []*peer
	for _, file := range files {
		p, err := openPeer(dir, strings.TrimSuffix(filepath.Base(file), ".so"))
		if err != nil {
			return nil, err
		}
		if p.version != "" {
			fmt.Printf("%s: %s\n", p.name, p.version)
		}
		peers = append(peers, p)
	}
	return peers, nil
}
