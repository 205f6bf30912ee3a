package amd64

import (
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// partName completes the name of the VINSERT or VEXTRACT that moves size bytes.
func (l *lowerer) partName(stem string, size int) string {
	return stem + either(l.evex, either(size == blockBytes, "I32X4", "I64X4"), "I128")
}

// insertion returns the bytes that x replaces, if it is a VINSERT.
func insertion(x *ir.Value) (at, size int) {
	if !strings.HasPrefix(x.Name, "VINSERTI") {
		return 0, 0
	}
	size = registerOf(x.Args[0])
	return int(x.Table[0]) * size, size
}

// knownPart returns size bytes of x from at, if no instruction need take them out. Otherwise it returns nil.
func (l *lowerer) knownPart(x *ir.Value, at, size int) *ir.Value {
	switch from, n := insertion(x); {
	case x.Op == ir.Const:
		bytes := ir.Pack(x.Type.Kind, x.Table)
		return l.constant(size, func(i int) int { return int(bytes[(at+i)%len(bytes)]) })
	case at+size > x.Type.Size():
	case l.Reloadable(x):
		return l.Reload(x, byteVector(size), at)
	case n > 0 && from <= at && at+size <= from+n:
		return l.part(x.Args[0], at-from, size)
	case n > 0 && (at+size <= from || from+n <= at):
		return l.part(x.Args[1], at, size)
	}
	return nil
}

func (l *lowerer) constant(size int, byteAt func(i int) int) *ir.Value {
	bytes := make([]uint64, size)
	for i := range bytes {
		bytes[i] = uint64(byteAt(i))
	}
	return l.Lanes(byteVector(size), bytes)
}

// part returns size bytes of x from at, which is a multiple of size and of a block.
func (l *lowerer) part(x *ir.Value, at, size int) *ir.Value {
	x = underView(x)
	if at == 0 || at >= x.Type.Size() {
		return l.view(x, size)
	}
	if known := l.knownPart(x, at, size); known != nil {
		return known
	}
	return l.immediate(l.partName("VEXTRACT", size), byteVector(size), at/size, x)
}

// withPart returns size bytes that are x, but for the register y from at.
func (l *lowerer) withPart(size int, x *ir.Value, at int, y *ir.Value) *ir.Value {
	n := registerOf(y)
	if from, replaced := insertion(uncast(x)); from == at && replaced == n {
		x = uncast(x).Args[1]
	}
	switch {
	case n == size:
		return y
	case at == n && size == 2*n && strings.HasPrefix(uncast(x).Name, "VINSERTI"):
		x = l.view(x, n)
	}
	return l.immediate(l.partName("VINSERT", n), byteVector(size), at/n, y, l.view(x, size))
}

// lowLane returns a vector that starts with the scalar x.
func (l *lowerer) lowLane(x *ir.Value) *ir.Value {
	t := x.Type.Kind.Vector(1)
	switch {
	case l.Reloadable(x):
		return l.Reload(x, t, 0)
	case x.Op == ir.Const || x.Type.Kind.IsFloat():
		return l.view(x, t.Size())
	}
	return l.instr(either(t.Size() == 8, "VMOVQ", "VMOVD"), t, x)
}

func (l *lowerer) splat(v *ir.Value) *ir.Value {
	x, k := v.Args[0], v.Type.Kind
	if k == ir.Bool {
		return l.Op(ir.MaskFromBits, v.Type, l.Convert(ir.SExt, ir.I64, x))
	}
	if lane := l.From(x, ir.Extract); lane != nil {
		return l.rearranged(v.Type, makePicks(v.Type.Size(), func(i int) pick {
			return pick{lane.Args[0], int(lane.Aux)*k.Size() + i%k.Size()}
		}))
	}
	switch {
	case v.Type.Lanes == 1:
		return l.typed(v.Type, l.lowLane(x))
	case l.Reloadable(x):
	case k == ir.F32:
		return l.instr("VBROADCASTSS", v.Type, x)
	case k == ir.F64 || l.evex:
		return l.instr("VPBROADCAST"+laneSuffix(k), v.Type, x)
	}
	return l.expanding("VPBROADCAST"+laneSuffix(k), v.Type, l.lowLane(x), k.Size())
}

func (l *lowerer) extract(v *ir.Value) *ir.Value {
	x, size := v.Args[0], v.Type.Size()
	at := int(v.Aux) * size
	if v.Type.Kind.IsFloat() {
		return l.instr(viewName, v.Type, l.rearranged(v.Type.Kind.Vector(1), makePicks(size, func(i int) pick { return pick{x, at + i} })))
	}
	block := l.part(x, at-at%blockBytes, blockBytes)
	if at%blockBytes == 0 {
		return l.instr(either(size == 8, "VMOVQ", "VMOVD"), v.Type, block)
	}
	return l.immediate("VPEXTR"+sizeLetter(size), v.Type, at%blockBytes/size, block)
}

func (l *lowerer) insert(v *ir.Value) *ir.Value {
	x, y, size := v.Args[0], v.Args[1], v.Type.Kind.Size()
	at := int(v.Aux) * size
	if l.evex && l.Reloadable(y) {
		y = l.Reload(y, intKind(size).Scalar(), 0)
	} else if v.Type.Kind.IsFloat() || size >= 4 && (l.Reloadable(y) || y.Op == ir.Const) {
		// A broadcast from memory and a blend need no shuffle unit.
		copies := either(at == 0, l.lowLane(y), l.Splat(y, v.Type.Lanes))
		return l.rearranged(v.Type, makePicks(v.Type.Size(), func(i int) pick { return pick{either(i/size == at/size, copies, x), i} }))
	}
	start := at - at%blockBytes
	block := l.part(x, start, blockBytes)
	if at == start && size >= 4 && block.Is(0) {
		block = l.flagged(either(size == 8, "VMOVQ", "VMOVD"), block.Type, readsExactly, y)
	} else {
		model := &ir.Value{Name: "VPINSR" + sizeLetter(size), Table: []uint64{uint64(at % blockBytes / size)}, Aux: readsExactly}
		block = l.add(model, byteVector(blockBytes), []*ir.Value{y, block})
	}
	return l.typed(v.Type, l.withPart(registerOf(v), x, start, block))
}
