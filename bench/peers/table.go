package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lanes/lanes/bench/internal/suite"
)

type table struct {
	name       string
	benchmarks []suite.Benchmark
	subject    string // whose speed is compared; ours if empty
	rival      string // whom we are compared with; the best peer of each row if empty
	except     string // a peer that is left out of the comparison
	cores      int    // that its kernels run on, if more than one
	summarized bool
	unmarked   bool // its kernels are also timed without their marks
	ceilings   bool // its kernels read all their inputs, and so can be compared with the probes
	rows       []*row
}

// best returns the fastest of a row's contenders that we are compared with, or nil.
func (t *table) best(r *row) (best *contender) {
	for _, c := range r.contenders {
		compared := c.name == t.rival || t.rival == "" && c.name != ours && c.name != unmarked && c.name != t.except
		if compared && c.timed() && (best == nil || c.ns() < best.ns()) {
			best = c
		}
	}
	return best
}

// ratio returns our speed over the best rival's, if both were timed.
func (t *table) ratio(r *row) (float64, bool) {
	us, best := r.find(cmp.Or(t.subject, ours)), t.best(r)
	if !us.timed() || best == nil {
		return 0, false
	}
	return best.ns() / us.ns(), true
}

func (t *table) print() {
	if len(t.rows) == 0 {
		return
	}
	var columns []string
	for _, r := range t.rows {
		for _, c := range r.contenders {
			if !slices.Contains(columns, c.name) {
				columns = append(columns, c.name)
			}
		}
	}
	fmt.Printf("\n| %s | ratio | share | %s |\n|---|---|---|%s\n", t.name, strings.Join(columns, " | "), strings.Repeat("--:|", len(columns)))
	for _, r := range t.rows {
		cells := []string{r.name, "", r.share()}
		if ratio, ok := t.ratio(r); ok {
			cells[1] = fmt.Sprintf("%.2f× %s", ratio, t.best(r).name)
		}
		for _, name := range columns {
			cells = append(cells, r.find(name).cell())
		}
		fmt.Printf("| %s |\n", strings.Join(cells, " | "))
	}
}

// summary gives the geometric mean and the least of the ratios, or "" if a row has none.
func (t *table) summary() string {
	if !t.summarized || len(t.rows) == 0 {
		return ""
	}
	logs, worst := 0.0, math.Inf(1)
	for _, r := range t.rows {
		ratio, ok := t.ratio(r)
		if !ok {
			return ""
		}
		logs, worst = logs+math.Log(ratio), min(worst, ratio)
	}
	partial := ""
	if len(t.rows) < len(t.benchmarks) {
		partial = fmt.Sprintf(" (%d of %d kernels)", len(t.rows), len(t.benchmarks))
	}
	return fmt.Sprintf("%s: geomean %.2f worst %.2f%s", t.name, math.Exp(logs/float64(len(t.rows))), worst, partial)
}

func (c *contender) cell() string {
	switch {
	case c == nil:
		return ""
	case c.err != nil:
		return "WRONG"
	case !c.timed():
		return "ok"
	}
	return suite.FormatTime(c.ns())
}
