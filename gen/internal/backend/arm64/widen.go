package arm64

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// half is eight bytes of a register.
type half struct {
	mach.Operand
	upper  bool
	either bool // both halves are the same
}

// halfOf finds x, which has at most 8 bytes, in the register that a Shuffle would take it from.
func (s *selector) halfOf(x *ir.Value) half {
	if x.Op == ir.Shuffle && len(x.Args) == 1 && slices.Equal(x.Table, ir.Picks(len(x.Table), 8/x.Type.Kind.Size(), 1)) {
		return half{Operand: s.Reg(x.Args[0]), upper: true}
	}
	return half{Operand: s.Reg(x), either: x.Op == ir.Splat}
}

// unextended returns the half that x is the extension of.
func (s *selector) unextended(x *ir.Value, extend ir.Op) (half, bool) {
	k := x.Type.Kind - 1
	if x.Op == extend && x.Args[0].Type.Kind == k && s.Nearby(x) {
		return s.halfOf(x.Args[0]), true
	}
	c, ok := x.Int()
	if !ok || c != choose(extend == ir.SExt, k.Signed(uint64(c)), int64(k.Wrap(uint64(c)))) {
		return half{}, false
	}
	return half{Operand: s.Bytes(ir.Pack(k, slices.Repeat([]uint64{uint64(c)}, vectorBytes/k.Size()))), either: true}, true
}

// longOperands returns the halves that both operands of v extend, and whether they are the upper ones.
func (s *selector) longOperands(v *ir.Value, extend ir.Op) (operands []mach.Operand, upper, ok bool) {
	x, okX := s.unextended(v.Args[0], extend)
	y, okY := s.unextended(v.Args[1], extend)
	return []mach.Operand{x.Operand, y.Operand}, x.upper || y.upper, okX && okY && (x.either || y.either || x.upper == y.upper)
}

// widening selects the extensions, and the instructions that extend their own operands.
func (s *selector) widening(v *ir.Value) (mach.Operand, bool) {
	k, x := v.Type.Kind, v.Args[0]
	switch {
	case v.Op == ir.SExt || v.Op == ir.ZExt:
		from := s.halfOf(x)
		for narrow := x.Type.Kind; narrow < k; narrow++ {
			from = half{Operand: s.word(arranged(signOf(v.Op)+"xtl", narrow, from.upper), s.newVector(), from.Operand)}
		}
		return from.Operand, true
	case v.Op == ir.F16ToF32 || v.Op == ir.FToF && k == ir.F64:
		from := s.halfOf(x)
		return s.word(arranged("fcvtl", x.Type.Kind, from.upper), s.newVector(), from.Operand), true
	case v.Op == ir.MulHiS || v.Op == ir.MulHiU:
		return s.vec("uzp2", k, s.products(v.Op == ir.MulHiS, v.Args[0], v.Args[1])...), true
	case !k.IsInt() || k == ir.I8 || !v.Type.IsVector():
		return mach.Operand{}, false
	}
	for _, extend := range []ir.Op{ir.ZExt, ir.SExt} {
		if result, ok := s.longForm(v, extend); ok {
			return result, true
		}
	}
	return mach.Operand{}, false
}

func signOf(extend ir.Op) string { return choose(extend == ir.SExt, "s", "u") }

func (s *selector) longForm(v *ir.Value, extend ir.Op) (mach.Operand, bool) {
	emit := func(name string, upper bool, to mach.Operand, operands ...mach.Operand) (mach.Operand, bool) {
		return s.word(arranged(signOf(extend)+name, v.Type.Kind-1, upper), to, operands...), true
	}
	switch x := v.Args[0]; v.Op {
	case ir.Abs:
		if x.Op != ir.Sub {
			break
		}
		if operands, upper, ok := s.longOperands(x, extend); ok {
			return emit("abdl", upper, s.newVector(), operands...)
		}
	case ir.Shl:
		n, _ := v.Args[1].Bits()
		if from, ok := s.unextended(x, extend); ok && 0 < n && n < uint64(v.Type.Kind.Bits()/2) {
			return emit("shll", from.upper, s.newVector(), from.Operand, imm(n))
		}
	case ir.Add, ir.Sub, ir.Mul:
		if operands, upper, ok := s.longOperands(v, extend); ok {
			return emit(lanewise[v.Op]+"l", upper, s.newVector(), operands...)
		}
		for i := 1; v.Op != ir.Mul && (i == 1 || i == 0 && v.Op == ir.Add); i-- {
			x, y := v.Args[1-i], v.Args[i]
			if from, ok := s.unextended(y, extend); ok && y.Op != ir.Const {
				return emit(lanewise[v.Op]+"w", from.upper, s.newVector(), s.Reg(x), from.Operand)
			}
			if !s.Absorbs(y, ir.Mul) {
				continue
			}
			if operands, upper, ok := s.longOperands(y, extend); ok {
				return emit(choose(v.Op == ir.Add, "mlal", "mlsl"), upper, s.Tie(s.Reg(x)), operands...)
			}
		}
	}
	return mach.Operand{}, false
}

// products returns the exact products of the lower lanes and of the upper ones.
func (s *selector) products(signed bool, x, y *ir.Value) []mach.Operand {
	product := func(upper bool) mach.Operand {
		return s.word(arranged(choose(signed, "smull", "umull"), x.Type.Kind, upper), s.newVector(), s.Reg(x), s.Reg(y))
	}
	return []mach.Operand{product(false), product(true)}
}
