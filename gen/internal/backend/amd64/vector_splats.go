package amd64

import "github.com/lanes/lanes/gen/internal/ir"

// splatFamily names the Splats of base + c, for every constant c.
type splatFamily struct {
	base   *ir.Value
	typ    ir.Type
	region *ir.Region
}

// splatAt is the first of a family, with its c.
type splatAt struct {
	lanes  *ir.Value
	offset int64
}

// sharedSplat broadcasts one of each family, since that takes the shuffle unit once or twice, and adds a constant for the others.
func (l *lowerer) sharedSplat(v *ir.Value) *ir.Value {
	base, offset := v.Args[0], int64(0)
	if !v.Type.Kind.IsInt() || v.Type.Lanes == 1 {
		return l.splat(v)
	}
	if base.Op == ir.Add && base.Args[1].Op == ir.Const {
		offset, _ = base.Args[1].Int()
		base = base.Args[0]
	}
	family := splatFamily{base, v.Type, l.Current()}
	if first, ok := l.splats[family]; ok && first.offset != offset {
		return l.DoInt(ir.Add, first.lanes, offset-first.offset)
	}
	lanes := l.splat(v)
	l.splats[family] = splatAt{lanes, offset}
	return lanes
}
