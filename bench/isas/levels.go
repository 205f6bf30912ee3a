package main

import (
	"fmt"
	"math"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/lanes/lanes/bench/internal/suite"
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/internal/isa"
)

// levelTurn is long beside the time that a core takes to adapt to wider vectors.
const levelTurn = 2 * time.Millisecond

// compareLevels times the benchmarks on one core, after checking their results.
func compareLevels(benchmarks []suite.Benchmark, budget time.Duration) error {
	levels := isa.Available()
	if len(levels) < 2 {
		return fmt.Errorf("only %s can run here", levels[0])
	}
	levels = levels[len(levels)-2:]
	defer isa.Swap(isa.Active())
	fmt.Printf("\n| Benchmark | Fits in L2 | %s | %s | Speed, best round | Median round |\n|---|---|--:|--:|--:|--:|\n", levels[0], levels[1])
	logs, cached := 0.0, 0
	for _, b := range benchmarks {
		p := b.FullOn(esimd.NewQueue(esimd.Workers(1)))
		verify := p.Verifier()
		var contenders []contender
		for _, level := range levels {
			c := onLevel(level, timed(p.Twin))
			if err := verify(func() { c(1) }); err != nil {
				return fmt.Errorf("%s on %s: %w", b.Name, level, err)
			}
			contenders = append(contenders, c)
		}
		all := takeTurns(budget, levelTurn, contenders...)
		below, top, fits := all[0], all[1], ""
		speed := below.Best() / top.Best()
		if p.Bytes <= cpuid.CPU.Cache.L2 {
			logs, cached, fits = logs+math.Log(speed), cached+1, "yes"
		}
		fmt.Printf("| %s | %s | %s | %s | %.2f | %.2f |\n",
			b.Name, fits, suite.FormatTime(below.Best()), suite.FormatTime(top.Best()), speed, below.Median()/top.Median())
	}
	if cached > 0 {
		fmt.Printf("| Geometric mean | yes | | | %.2f | |\n", math.Exp(logs/float64(cached)))
	}
	return nil
}

func onLevel(level isa.Level, c contender) contender {
	return func(times int) time.Duration {
		isa.Swap(level)
		return c(times)
	}
}
