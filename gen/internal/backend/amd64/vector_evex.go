package amd64

import (
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// This file holds what AVX-512 does with mask registers and ternary logic.

func maskSuffix(t ir.Type) string { return sizeLetter(max(t.Lanes/8, 1)) }

func (l *lowerer) compareEVEX(v *ir.Value) *ir.Value {
	x, y, suffix := v.Args[0], v.Args[1], laneSuffix(v.Args[0].Type.Kind)
	if and := l.From(x, ir.And); and != nil && y.Is(0) && (v.Op == ir.Eq || v.Op == ir.Ne) {
		return l.instr(either(v.Op == ir.Eq, "VPTESTNM", "VPTESTM")+suffix, v.Type, and.Args...)
	}
	return l.byPredicate(either(v.Op == ir.LtU || v.Op == ir.LeU, "VPCMPU", "VPCMP")+suffix, v)
}

// underMask returns the instruction x, with a suffix and flags, for the lanes of a mask.
func (l *lowerer) underMask(x *ir.Value, suffix string, flags int64, args ...*ir.Value) *ir.Value {
	return l.add(&ir.Value{Name: x.Name + suffix, Table: x.Table, Aux: flags}, x.Type, args)
}

func (l *lowerer) selectEVEX(v *ir.Value) *ir.Value {
	mask, x, y := v.Args[0], v.Args[1], v.Args[2]
	if x.Op == ir.Native && x.Aux&maskable != 0 && l.absorbs(x) {
		last := len(x.Args) - 1
		switch {
		case x.Aux&overwrites != 0:
			if x.Args[last] == uncast(y) {
				return l.underMask(x, "", overwrites, slices.Insert(slices.Clone(x.Args), last, mask)...)
			}
		case y.Is(0):
			return l.underMask(x, ".Z", 0, append(slices.Clone(x.Args), mask)...)
		default:
			return l.underMask(x, "", overwrites, append(slices.Clone(x.Args), mask, y)...)
		}
	}
	if y.Is(0) {
		return l.instr(maskedMove(v.Type.Kind)+".Z", v.Type, x, mask)
	}
	return l.instr("VPBLENDM"+laneSuffix(v.Type.Kind), v.Type, x, y, mask)
}

// sum adds or subtracts. An operand that is a mask register in disguise governs the operation instead.
func (l *lowerer) sum(v *ir.Value) *ir.Value {
	for i := 1; i >= either(v.Op.Commutes(), 0, 1); i-- {
		if ones := l.From(v.Args[i], ir.SExt); ones != nil && ones.Args[0].Type.Kind == ir.Bool && l.absorbs(v.Args[i]) {
			x := v.Args[1-i]
			return l.flagged(rowName(v), v.Type, overwrites, l.Const(v.Type, -1), x, ones.Args[0], x)
		}
	}
	return l.byRow(v)
}

func (l *lowerer) bitwiseEVEX(v *ir.Value) *ir.Value {
	if v.Type.Kind == ir.Bool {
		return l.maskLogic(v)
	}
	if shifted := l.doubleShift(v); shifted != nil {
		return shifted
	}
	if merged := l.ternary(v); merged != nil {
		return merged
	}
	wide := v.Type.Kind.Size() >= 4
	name, flags := "VP"+bitwiseNames[v.Op]+either(v.Type.Kind == ir.I64, "Q", "D"), either[int64](wide, maskable, 0)
	if v.Op == ir.Not {
		return l.binary("VPXORD", v.Type, v.Args[0], l.Const(v.Type, -1))
	}
	return l.flagged(name, v.Type, flags, v.Args...)
}

func (l *lowerer) maskLogic(v *ir.Value) *ir.Value {
	if v.Op == ir.Not {
		return l.instr("KNOT"+maskSuffix(v.Type), v.Type, v.Args[0])
	}
	for i, x := range v.Args {
		compares := strings.HasPrefix(x.Name, "VCMP") || strings.HasPrefix(x.Name, "VPCMP") || strings.HasPrefix(x.Name, "VPTEST")
		if v.Op == ir.And && compares && len(x.Args) == 2 && l.absorbs(x) {
			return l.underMask(x, "", 0, x.Args[0], x.Args[1], v.Args[1-i])
		}
	}
	return l.instr("K"+bitwiseNames[v.Op]+maskSuffix(v.Type), v.Type, v.Args...)
}

// ternary returns one VPTERNLOG for v and the bitwise operations under it, if they have three inputs at most.
func (l *lowerer) ternary(v *ir.Value) *ir.Value {
	for _, opened := range [][]bool{{true, true}, {true, false}, {false, true}} {
		f := formula{lowerer: l}
		truth := f.evaluate(v, opened)
		if f.operations < 2 || len(f.inputs) > 3 {
			continue
		}
		args := append(f.inputs, f.inputs[0], f.inputs[0])[:3]
		return l.add(&ir.Value{Name: "VPTERNLOGD", Table: []uint64{uint64(truth)}, Aux: overwrites}, v.Type,
			[]*ir.Value{args[2], args[1], args[0]})
	}
	return nil
}

// formula finds the truth table of nested bitwise operations.
type formula struct {
	*lowerer
	inputs     []*ir.Value
	operations int
}

// evaluate returns the table of v, looking into those of its arguments that are opened.
func (f *formula) evaluate(v *ir.Value, opened []bool) uint8 {
	f.operations++
	var in [2]uint8
	for i, arg := range v.Args {
		in[i] = f.operand(arg, opened[i])
	}
	return map[ir.Op]uint8{ir.And: in[0] & in[1], ir.Or: in[0] | in[1], ir.Xor: in[0] ^ in[1], ir.AndNot: in[0] &^ in[1], ir.Not: ^in[0]}[v.Op]
}

func (f *formula) operand(x *ir.Value, opened bool) uint8 {
	for _, op := range []ir.Op{ir.Not, ir.And, ir.Or, ir.Xor, ir.AndNot} {
		if inner := f.From(x, op); inner != nil && opened && f.absorbs(x) {
			// An operation that has absorbed others already is opened as far as they go, or not at all.
			merged := x.Name == "VPTERNLOGD"
			return f.evaluate(inner, []bool{merged, merged})
		}
	}
	x = uncast(x)
	if !slices.Contains(f.inputs, x) {
		f.inputs = append(f.inputs, x)
	}
	return [...]uint8{0xf0, 0xcc, 0xaa, 0}[min(slices.Index(f.inputs, x), 3)]
}

// shuffleMask rearranges the bits of mask registers.
func (l *lowerer) shuffleMask(v *ir.Value) *ir.Value {
	x, n, first := v.Args[0], v.Type.Lanes, v.Table[0]
	inOrder := first < ir.AnyLane
	for i, p := range v.Table {
		inOrder = inOrder && (p == ir.AnyLane || p == first+uint64(i))
	}
	alike := !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Type != x.Type })
	switch {
	case inOrder && len(v.Args) == 1 && first == 0:
		return l.instr(viewName, v.Type, x)
	case inOrder && len(v.Args) == 1:
		return l.immediate("KSHIFTR"+maskSuffix(x.Type), v.Type, int(first), x)
	case inOrder && first == 0 && alike && x.Type.Lanes >= 8 && len(v.Args)*x.Type.Lanes == n:
		return l.joinMasks(v.Args)
	}
	var bytes []*ir.Value
	for _, arg := range v.Args {
		bytes = append(bytes, l.Convert(ir.SExt, ir.I8, arg))
	}
	return l.instr("VPMOVB2M", v.Type, l.Shuffle(v.Table, bytes...))
}

func (l *lowerer) joinMasks(masks []*ir.Value) *ir.Value {
	if len(masks) == 1 {
		return masks[0]
	}
	low, high := l.joinMasks(masks[:len(masks)/2]), l.joinMasks(masks[len(masks)/2:])
	t := ir.Bool.Vector(2 * low.Type.Lanes)
	return l.instr("KUNPCK"+maskSuffix(low.Type)+maskSuffix(t), t, low, high)
}
