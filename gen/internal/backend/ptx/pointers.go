package ptx

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/gpuframe"
	"github.com/lanes/lanes/internal/groupframe"
)

// The offsets of the frame's fields, as a BoxField names them.
const (
	originField      = int64(unsafe.Offsetof(groupframe.Frame{}.Origin))
	sizeField        = int64(unsafe.Offsetof(groupframe.Frame{}.Size))
	groupIDField     = int64(unsafe.Offsetof(groupframe.Frame{}.GroupID))
	groupRangeField  = int64(unsafe.Offsetof(groupframe.Frame{}.GroupRange))
	dynamicSizeField = int64(unsafe.Offsetof(groupframe.Frame{}.DynamicSize))
	strideField      = int64(unsafe.Offsetof(groupframe.Frame{}.PrivateStride))
	localField       = int64(unsafe.Offsetof(groupframe.Frame{}.Local))
	dynamicField     = int64(unsafe.Offsetof(groupframe.Frame{}.Dynamic))
	scratchField     = int64(unsafe.Offsetof(groupframe.Frame{}.Scratch))
	privateField     = int64(unsafe.Offsetof(groupframe.Frame{}.Private))
)

func isArgument(v *ir.Value) bool { return v.Op == ir.Param && v.Region.Parent == nil }

func isShared(root *ir.Value) bool { return root.Op == ir.BoxField && root.Aux != privateField }

// sources returns the values that v is one of, if it is chosen or carried.
func sources(v *ir.Value) []*ir.Value {
	if choices := ir.Choices(v); choices != nil {
		return choices
	}
	var loop *ir.Value
	k := -1
	switch {
	case v.Op == ir.Result:
		loop, k = v.Owner, slices.Index(v.Owner.Results, v)
	case v.Op == ir.Param && v.Region.Owner != nil && v.Region.Owner.IsLoop():
		loop, k = v.Region.Owner, slices.Index(v.Region.Params, v)
	}
	if k < 0 {
		return nil
	}
	from := values(loop.Args[k], loop.Body().Out[k])
	for _, exit := range loop.Exits() {
		from = append(from, exit.Args[k])
	}
	return from
}

// origins returns every root that pointer p may be derived from.
func origins(p *ir.Value) []*ir.Value {
	found := values(p.Root())
	for i := 0; i < len(found); i++ {
		for _, from := range sources(found[i]) {
			if !slices.Contains(found, from.Root()) {
				found = append(found, from.Root())
			}
		}
	}
	return slices.DeleteFunc(found, func(v *ir.Value) bool { return sources(v) != nil })
}

// widest is the most bytes that one instruction moves.
const widest = gpuframe.WideAlign

// wordSize is the bytes of a register.
const wordSize = 4

// alignments holds, by ID, a power of two up to widest that divides each lane of an integer or pointer.
// The IR promises no alignment, and on a GPU a misaligned access ends the whole context.
type alignments []int

func alignmentOf(x int64) int { return 1 << bits.TrailingZeros64(uint64(x)|widest) }

func findAlignments(f *ir.Func, params []Param) alignments {
	a := alignments(slices.Repeat([]int{widest}, f.NumValues()))
	for i, p := range f.Body.Params {
		a[p.ID] = min(max(params[i].Align, 1), widest)
	}
	for changed := true; changed; {
		changed = false
		f.Body.Walk(func(op *ir.Value) {
			defined := op.Defs()
			for _, r := range op.Regions {
				defined = slices.Concat(defined, r.Params)
				if r.Index != nil {
					defined = append(defined, r.Index)
				}
			}
			for _, v := range defined {
				if align := a.compute(v); align < a[v.ID] {
					a[v.ID], changed = align, true
				}
			}
		})
	}
	return a
}

func (a alignments) least(of ...*ir.Value) int {
	align := widest
	for _, v := range of {
		align = min(align, a[v.ID])
	}
	return align
}

func (a alignments) compute(v *ir.Value) int {
	if from := sources(v); from != nil {
		return a.least(from...)
	}
	switch v.Op {
	case ir.Const:
		var all uint64
		for _, lane := range v.Table {
			all |= lane
		}
		return alignmentOf(int64(all))
	case ir.Param:
		if loop := v.Region.Owner; v == v.Region.Index {
			return min(a[loop.Start().ID], alignmentOf(loop.Aux))
		}
	case ir.Alloca, ir.Data, ir.ArenaOffset:
		return widest
	case ir.BoxField:
		if v.Type == ptr {
			return widest
		}
	case ir.Add:
		return max(a.least(v.Args...), paddedTo(v.Args[0], v.Args[1]), paddedTo(v.Args[1], v.Args[0]))
	case ir.Sub, ir.Or, ir.Xor, ir.MinS, ir.MinU, ir.MaxS, ir.MaxU, ir.Shuffle, ir.Insert:
		return a.least(v.Args...)
	case ir.Span, ir.Addr, ir.Length, ir.Neg, ir.SExt, ir.ZExt, ir.Trunc, ir.Splat, ir.Extract:
		return a[v.Args[0].ID]
	case ir.And:
		return max(a[v.Args[0].ID], a[v.Args[1].ID])
	case ir.AndNot:
		if mask, ok := v.Args[1].Int(); ok {
			return max(a[v.Args[0].ID], alignmentOf(^mask))
		}
		return a[v.Args[0].ID]
	case ir.Mul:
		return min(a[v.Args[0].ID]*a[v.Args[1].ID], widest)
	case ir.Shl:
		if factor, ok := affine.Factor(v); ok {
			return min(a[v.Args[0].ID]*alignmentOf(factor), widest)
		}
		return a[v.Args[0].ID]
	}
	return 1
}

// paddedTo returns the alignment of x + padding if padding is -x & mask, and otherwise 1.
func paddedTo(x, padding *ir.Value) int {
	if padding.Op == ir.And && padding.Args[0].Op == ir.Neg && padding.Args[0].Args[0] == x {
		if mask, ok := padding.Args[1].Int(); ok {
			return alignmentOf(^mask)
		}
	}
	return 1
}
