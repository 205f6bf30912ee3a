package amd64

import (
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/legalize"
)

// A Native has its arguments in the order of Go's assembler, after the immediate in its Table, if any.
// Types decide only the class and size of each register. These flags are its Aux.
const (
	overwrites   = 1 << iota // its last argument is also its destination
	readsExactly             // in memory, its first argument would be read for just its own size
	maskable                 // a mask would govern the lanes of its type
	broadcasts               // it takes no mask, but may repeat a lane from memory as a maskable one may
	tuned                    // another CPU with the same instructions is better off with other code
)

// viewName is the Native that is no instruction: the same register, as a type of another size.
const viewName = "view"

// blockBytes is the size of an XMM register, and of the blocks that most shuffles stay within.
const blockBytes = 16

// lowerer turns operations on pieces into Natives.
type lowerer struct {
	*legalize.Rewriter
	*level
	paid     map[*ir.Value]bool // Natives that some operation needs already
	merges   map[*ir.Value]int  // how many merges of shuffle sources deep a value is
	byteMaps map[*ir.Value]byteMap
	splats   map[splatFamily]splatAt
	depth    int  // of operations that are being lowered
	branched bool // within the branches around a masked store
}

func (l *level) lower(f *ir.Func) *ir.Func {
	lo := &lowerer{level: l, paid: map[*ir.Value]bool{}, merges: map[*ir.Value]int{}, byteMaps: map[*ir.Value]byteMap{}, splats: map[splatFamily]splatAt{}}
	return legalize.Rewrite(f, func(r *legalize.Rewriter, v *ir.Value) *ir.Value {
		if v.Op == ir.Native || v.Op == ir.Bitcast || v.Op == ir.Load {
			return nil
		}
		lo.Rewriter = r
		lo.depth++
		out := lo.operation(v)
		lo.depth--
		if out != nil && lo.depth == 0 {
			lo.pay(out)
		}
		return out
	})
}

func (l *lowerer) operation(v *ir.Value) *ir.Value {
	if mapped := l.byByteMap(v); mapped != nil {
		return mapped
	}
	if l.takesByGFNI(l.Rewriter, v) {
		return l.byGFNI(v)
	}
	switch v.Op {
	case ir.Store, ir.LoadMasked, ir.Gather, ir.Scatter:
		return nil
	case ir.StoreMasked:
		return l.branchAround(v)
	case ir.StoreCompress:
		return l.storeCompress(v)
	case ir.And, ir.Or, ir.Xor, ir.AndNot, ir.Not:
		return l.bitwise(v)
	case ir.Shl, ir.ShrU, ir.ShrS, ir.RotL:
		return l.shift(v)
	case ir.Add, ir.Sub:
		return l.sum(v)
	case ir.Mul:
		return l.multiply(v)
	case ir.MulHiS, ir.MulHiU:
		return l.multiplyHigh(v)
	case ir.CarrylessMul:
		return l.carryless(v)
	case ir.DotAdd:
		return l.dotAdd(v)
	case ir.DotBF16:
		return l.dotBF16(v)
	case ir.SumAbsDiff:
		return l.binary("VPSADBW", v.Type, v.Args[0], v.Args[1])
	case ir.FMA:
		return l.fused(v)
	case ir.FNeg:
		k := intKind(v.Type.Kind.Size())
		return l.As(v.Type.Kind, l.DoInt(ir.Xor, l.As(k, v.Args[0]), k.MinInt()))
	case ir.FRoundEven, ir.FFloor, ir.FCeil, ir.FTrunc:
		const quiet = 8
		mode := slices.Index([]ir.Op{ir.FRoundEven, ir.FFloor, ir.FCeil, ir.FTrunc}, v.Op)
		return l.immediate(either(l.evex, "VRNDSCALE", "VROUND")+packedSuffix(v.Type.Kind), v.Type, quiet|mode, v.Args[0])
	case ir.FInverse:
		return l.instr(either(l.evex, "VRCP14", "VRCP")+packedSuffix(v.Type.Kind), v.Type, v.Args[0])
	case ir.FInverseRoot:
		return l.instr(either(l.evex, "VRSQRT14", "VRSQRT")+packedSuffix(v.Type.Kind), v.Type, v.Args[0])
	case ir.FToSSat:
		return l.toIntClamped(v)
	case ir.Select:
		return l.selectLanes(v)
	case ir.MaskAny, ir.MaskAll:
		return l.testMask(v)
	case ir.MaskBits:
		return l.maskBits(v.Args[0])
	case ir.MaskFromBits:
		return l.instr("KMOVQ", v.Type, v.Args[0])
	case ir.Splat:
		return l.sharedSplat(v)
	case ir.Extract:
		return l.extract(v)
	case ir.Insert:
		return l.insert(v)
	case ir.Shuffle:
		return l.shuffle(v)
	case ir.MultiShift:
		return l.instr("VPMULTISHIFTQB", v.Type, v.Args...)
	case ir.Permute, ir.Lookup:
		return l.permute(v)
	case ir.Expand:
		return l.instr("VPEXPAND"+laneSuffix(v.Type.Kind)+".Z", v.Type, v.Args...)
	case ir.Compress:
		return l.instr("VPCOMPRESS"+laneSuffix(v.Type.Kind)+".Z", v.Type, v.Args...)
	}
	switch {
	case v.Op.IsCompare():
		return l.compare(v)
	case v.Op.IsConvert():
		return l.convert(v)
	}
	return l.byRow(v)
}

func (l *lowerer) byRow(v *ir.Value) *ir.Value {
	args := slices.Clone(v.Args)
	slices.Reverse(args)
	return l.flagged(rowName(v), v.Type, maskable, args...)
}

func rowName(v *ir.Value) string {
	k := v.Type.Kind
	return strings.Replace(rows[v.Op].name, "*", either(k.IsFloat(), packedSuffix(k), laneSuffix(k)), 1)
}

func laneSuffix(k ir.Kind) string   { return sizeLetter(k.Size()) }
func packedSuffix(k ir.Kind) string { return either(k.Size() == 4, "PS", "PD") }
func sizeLetter(size int) string    { return map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}[size] }
func intKind(size int) ir.Kind      { return ir.IntKind(8 * size) }
func byteVector(size int) ir.Type   { return ir.I8.Vector(size) }

// registerBytes returns the size of the smallest register that holds so many bytes.
func registerBytes(size int) int {
	bytes := blockBytes
	for bytes < size {
		bytes *= 2
	}
	return bytes
}

func registerOf(x *ir.Value) int { return registerBytes(x.Type.Size()) }

// uncast returns x without its Bitcasts.
func uncast(x *ir.Value) *ir.Value {
	for x.Op == ir.Bitcast && x.Type.IsVector() {
		x = x.Args[0]
	}
	return x
}

func (l *lowerer) add(model *ir.Value, t ir.Type, args []*ir.Value) *ir.Value {
	model.Op, args = ir.Native, slices.Clone(args)
	for i, arg := range args {
		args[i] = uncast(arg)
	}
	return l.Like(model, t, args...)
}

func (l *lowerer) instr(name string, t ir.Type, args ...*ir.Value) *ir.Value {
	return l.flagged(name, t, 0, args...)
}

func (l *lowerer) flagged(name string, t ir.Type, flags int64, args ...*ir.Value) *ir.Value {
	return l.add(&ir.Value{Name: name, Aux: flags}, t, args)
}

func (l *lowerer) immediate(name string, t ir.Type, imm int, args ...*ir.Value) *ir.Value {
	return l.add(&ir.Value{Name: name, Table: []uint64{uint64(imm)}}, t, args)
}

// binary takes its operands in the order of the IR and of Intel's manual.
func (l *lowerer) binary(name string, t ir.Type, x, y *ir.Value) *ir.Value {
	return l.instr(name, t, y, x)
}

// expanding adds an instruction that reads so many bytes from the start of x.
func (l *lowerer) expanding(name string, t ir.Type, x *ir.Value, bytes int) *ir.Value {
	x = underView(x)
	if x.Type.Size() >= bytes {
		return l.flagged(name, t, readsExactly, l.view(x, bytes))
	}
	return l.instr(name, t, l.view(x, registerBytes(bytes)))
}

// underView returns the value whose register x is.
func underView(x *ir.Value) *ir.Value {
	x = uncast(x)
	if x.Name == viewName {
		return x.Args[0]
	}
	return x
}

// view returns the first size bytes of the register of x, as any kind. Those beyond x hold some value.
func (l *lowerer) view(x *ir.Value, size int) *ir.Value {
	x = underView(x)
	if x.Type.Size() == size && x.Type.IsVector() {
		return x
	}
	if part := l.knownPart(x, 0, size); part != nil {
		return part
	}
	return l.instr(viewName, byteVector(size), x)
}

// whole returns the register of x as lanes of kind k.
func (l *lowerer) whole(k ir.Kind, x *ir.Value) *ir.Value { return l.As(k, l.view(x, registerOf(x))) }

// typed returns the register of x as a t.
func (l *lowerer) typed(t ir.Type, x *ir.Value) *ir.Value { return l.As(t.Kind, l.view(x, t.Size())) }

// branchAround skips a masked store or makes it a plain one where it can, since VPMASKMOV is slow on some CPUs.
func (l *lowerer) branchAround(v *ir.Value) *ir.Value {
	mask := v.Args[3]
	if l.evex || l.branched || mask.Op == ir.Const {
		return nil
	}
	store := func(op ir.Op, args ...*ir.Value) func() []*ir.Value {
		return func() []*ir.Value {
			l.OpAux(op, v.Type, v.Aux, args...)
			return nil
		}
	}
	l.branched = true
	l.If(l.All(mask), store(ir.Store, v.Args[:3]...), func() []*ir.Value {
		return l.If(l.Any(mask), store(ir.StoreMasked, v.Args...), nil)
	})
	l.branched = false
	return l.Done()
}
