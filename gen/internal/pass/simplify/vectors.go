package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

func vectorRules(b *ir.Builder, v *ir.Value) *ir.Value {
	if len(v.Args) == 0 {
		return nil
	}
	x, last := v.Args[0], v.Args[len(v.Args)-1]
	switch v.Op {
	case ir.Shuffle:
		return shuffleRules(b, v)
	case ir.Extract:
		return extractRules(b, x, int(v.Aux))
	case ir.Permute, ir.Lookup:
		if last.Op == ir.Const {
			picks := slices.Clone(last.Table)
			for i, pick := range picks {
				if pick >= uint64(x.Type.Lanes) {
					picks[i] = ir.Zero
				}
			}
			return b.Shuffle(picks, x)
		}
	case ir.Bitcast:
		if x.Type == v.Type {
			return x
		}
		if x.Op == ir.Bitcast {
			return b.Op(ir.Bitcast, v.Type, x.Args[0])
		}
	case ir.SumAbsDiff:
		if last.Is(0) && x.Op == ir.Sub && x.Args[0].Op == ir.MaxU && x.Args[1].Op == ir.MinU && slices.Equal(x.Args[0].Args, x.Args[1].Args) {
			return b.Op(v.Op, v.Type, x.Args[0].Args...)
		}
	case ir.Reduce:
		// Zeros add nothing to a sum of integers.
		if n := slices.Index(x.Table, ir.Zero); ir.Op(v.Aux) == ir.Add && x.Op == ir.Shuffle && n > 0 && slices.Min(x.Table[n:]) == ir.Zero {
			return b.Reduce(ir.Add, b.Shuffle(x.Table[:n], x.Args...))
		}
	case ir.MaskAny, ir.MaskAll:
		return maskTestRules(b, v)
	case ir.MaskBits:
		if x.Op == ir.MaskFromBits {
			return b.DoInt(ir.And, x.Args[0], 1<<x.Type.Lanes-1)
		}
	case ir.MaskFromBits:
		if x.Op == ir.MaskBits && x.Args[0].Type == v.Type {
			return x.Args[0]
		}
	case ir.LoadMasked:
		if last.Is(1) {
			return b.Load(v.Type, x, v.Args[1])
		}
	case ir.StoreMasked:
		if last.Is(1) {
			return b.Op(ir.Store, v.Type, v.Args[:3]...)
		}
	}
	if v.Op.Lanewise() && v.Type.IsVector() {
		if simpler := bitTestRules(b, v); simpler != nil {
			return simpler
		}
		return onScalars(b, v)
	}
	return nil
}

// scalarOf returns what every lane of v holds, or nil.
func scalarOf(b *ir.Builder, v *ir.Value) *ir.Value {
	if bits, ok := v.Bits(); ok {
		return b.Bits(v.Type.Kind.Scalar(), bits)
	}
	switch {
	case v.Op == ir.Splat:
		return v.Args[0]
	case !v.Type.IsVector():
		return v
	}
	return nil
}

// onScalars computes an integer operation on splats once. Floats stay, since a broadcast load is free.
func onScalars(b *ir.Builder, v *ir.Value) *ir.Value {
	args := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		if arg.Type.Kind.IsFloat() || arg.Op != ir.Splat && arg.Op != ir.Const {
			return nil
		}
		args[i] = scalarOf(b, arg)
		if args[i] == nil {
			return nil
		}
	}
	return b.Splat(b.Op(v.Op, v.Type.Kind.Scalar(), args...), v.Type.Lanes)
}

func maskTestRules(b *ir.Builder, v *ir.Value) *ir.Value {
	switch mask := v.Args[0]; {
	case mask.Op == ir.Splat:
		return mask.Args[0]
	case mask.Op == ir.Not && v.Op == ir.MaskAny:
		return b.Do(ir.Not, b.All(mask.Args[0]))
	case mask.Op == ir.Not:
		return b.Do(ir.Not, b.Any(mask.Args[0]))
	}
	return nil
}

func extractRules(b *ir.Builder, v *ir.Value, lane int) *ir.Value {
	switch v.Op {
	case ir.Splat:
		return v.Args[0]
	case ir.Insert:
		if int(v.Aux) == lane {
			return v.Args[1]
		}
		return b.Extract(v.Args[0], lane)
	case ir.Shuffle:
		if from := source(v.Args, v.Table[lane]); from.vector != nil {
			return b.Extract(from.vector, from.lane)
		}
		return b.Const(v.Type.Kind.Scalar(), 0)
	case ir.SExt, ir.ZExt:
		return b.Convert(v.Op, v.Type.Kind, b.Extract(v.Args[0], lane))
	}
	return nil
}

// laneOf names one lane; with no vector it is zero.
type laneOf struct {
	vector *ir.Value
	lane   int
}

func source(vectors []*ir.Value, pick uint64) laneOf {
	for _, v := range vectors {
		if pick < uint64(v.Type.Lanes) {
			if v.Op == ir.Const && v.Table[pick] == 0 {
				break
			}
			return laneOf{v, int(pick)}
		}
		pick -= uint64(v.Type.Lanes)
	}
	return laneOf{}
}

// shuffleRules looks through inner shuffles and drops unused operands.
func shuffleRules(b *ir.Builder, v *ir.Value) *ir.Value {
	var vectors []*ir.Value
	starts, total := map[*ir.Value]int{}, 0
	picks := make([]uint64, len(v.Table))
	for i, pick := range v.Table {
		from := source(v.Args, pick)
		for from.vector != nil && from.vector.Op == ir.Shuffle {
			from = source(from.vector.Args, from.vector.Table[from.lane])
		}
		if from.vector == nil {
			picks[i] = ir.Zero
			continue
		}
		if _, seen := starts[from.vector]; !seen {
			starts[from.vector], total, vectors = total, total+from.vector.Type.Lanes, append(vectors, from.vector)
		}
		picks[i] = uint64(starts[from.vector] + from.lane)
	}
	switch {
	case len(vectors) == 0:
		return b.Const(v.Type, 0)
	case len(vectors) == 1 && slices.Equal(picks, ir.Picks(total, 0, 1)):
		return vectors[0]
	case len(vectors) == 1 && vectors[0].Op == ir.Splat && !slices.Contains(picks, ir.Zero):
		return b.Splat(vectors[0].Args[0], len(picks))
	case slices.Equal(vectors, v.Args) && slices.Equal(picks, v.Table):
		return nil
	}
	return b.Shuffle(picks, vectors...)
}
