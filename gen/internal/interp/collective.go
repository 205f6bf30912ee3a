package interp

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// collect gives each member its result of the Collective v.
func collect(v *ir.Value, members []*item) {
	g, k := v.GroupOp(), v.Type.Kind
	x := make([]uint64, len(members))
	for i, it := range members {
		x[i] = it.operands[0].Lanes[0]
	}
	var results []uint64
	switch g.Kind {
	case ir.GroupReduce:
		results = slices.Repeat([]uint64{fold(g.Op, k, x)}, len(x))
	case ir.GroupInclusiveScan:
		results = scan(g.Op, k, x)
	case ir.GroupExclusiveScan:
		results = slices.Insert(scan(g.Op, k, x), 0, scanStart(g.Op, k))
	case ir.GroupShuffle:
		results = slices.Clone(x)
		for i, it := range members {
			if from := it.operands[1].Lanes[0]; from < uint64(len(x)) {
				results[i] = x[from]
			}
		}
	}
	for i, it := range members {
		it.result = results[i]
	}
}

func fold(op ir.Op, k ir.Kind, x []uint64) uint64 {
	lanes, _ := ir.Eval(&ir.Value{Op: ir.Reduce, Type: k.Scalar(), Aux: int64(op)}, [][]uint64{x})
	return lanes[0]
}

func scan(op ir.Op, k ir.Kind, x []uint64) []uint64 {
	for i := 1; i < len(x); i++ {
		x[i] = apply(op, k, x[i-1], x[i])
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
