package interp

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// collect gives each member its result of the Collective v, in the order that package esimd documents.
func (r *run) collect(v *ir.Value, members []*item) {
	g, k := v.GroupOp(), v.Type.Kind
	x := make([]cell, len(members))
	for i, it := range members {
		x[i] = it.operand
	}
	var results []cell
	switch g.Kind {
	case ir.GroupReduce:
		results = slices.Repeat([]cell{r.fold(g.Op, k, x)}, len(x))
	case ir.GroupInclusiveScan:
		results = r.scan(g.Op, k, x)
	case ir.GroupExclusiveScan:
		results = slices.Insert(r.scan(g.Op, k, x), 0, cell{bits: scanStart(g.Op, k)})
	case ir.GroupShuffle, ir.GroupBroadcast:
		results = slices.Clone(x)
		for i, it := range members {
			if it.from < uint64(len(x)) {
				results[i] = x[it.from]
			}
		}
	}
	for i, it := range members {
		it.result = results[i]
	}
}

// fold reduces each sub-group by halving, and then their totals. It changes x.
func (r *run) fold(op ir.Op, k ir.Kind, x []cell) cell {
	var totals []cell
	for sub := range slices.Chunk(x, groupframe.SubGroupSize) {
		for s := groupframe.SubGroupSize / 2; s > 0; s /= 2 {
			for l := range min(s, len(sub)-s) {
				sub[l] = r.combine(op, k, sub[l], sub[l+s])
			}
		}
		totals = append(totals, sub[0])
	}
	if len(totals) == 1 {
		return totals[0]
	}
	return r.fold(op, k, totals)
}

// scan scans each sub-group by doubling, and then adds in the scan of their totals. It works in place.
func (r *run) scan(op ir.Op, k ir.Kind, x []cell) []cell {
	var totals []cell
	for sub := range slices.Chunk(x, groupframe.SubGroupSize) {
		for d := 1; d < len(sub); d *= 2 {
			for l := len(sub) - 1; l >= d; l-- {
				sub[l] = r.combine(op, k, sub[l-d], sub[l])
			}
		}
		totals = append(totals, sub[len(sub)-1])
	}
	if len(totals) > 1 {
		r.scan(op, k, totals)
	}
	for l := groupframe.SubGroupSize; l < len(x); l++ {
		x[l] = r.combine(op, k, totals[l/groupframe.SubGroupSize-1], x[l])
	}
	return x
}

// scanStart is what an exclusive scan gives the first item.
func scanStart(op ir.Op, k ir.Kind) uint64 {
	if op == ir.FAdd {
		return 0
	}
	return ir.Identity(op, k)
}
