package arm64

import (
	"fmt"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Integers narrower than 32 bits are computed in 32, and extended only where their upper bits matter.

// sized returns the mnemonic that computes a k.
func sized(name string, k ir.Kind) string { return name + choose(k.Bits() == 64, "", "W") }

// alu adds an integer instruction. Go's assembler takes the second operand first.
func (s *selector) alu(name string, k ir.Kind, operands ...mach.Operand) mach.Operand {
	return s.Bounded(s.gp(sized(name, k), operands...), max(k.Bits(), 32))
}

// widened returns v extended to 64 bits.
func (s *selector) widened(v *ir.Value, signed bool) mach.Operand {
	k := v.Type.Kind
	switch c, constant := v.Int(); {
	case constant && signed:
		return s.Integer(c)
	case k == ir.I64, s.BitsOf(v) < k.Bits(), s.BitsOf(v) == k.Bits() && !signed:
		return s.Reg(v)
	case !signed:
		return s.Bounded(s.gp(integerLoads[k.Size()], s.Reg(v)), k.Bits())
	}
	if load := s.FoldableLoad(v); load != nil {
		return s.gp(integerStores[k.Size()], s.address(load))
	}
	return s.gp(integerStores[k.Size()], s.Reg(v))
}

// extended returns v with all the bits valid that the sized instructions read.
func (s *selector) extended(v *ir.Value, signed bool) mach.Operand {
	if v.Type.Size() >= 4 {
		return s.Reg(v)
	}
	return s.widened(v, signed)
}

// shifted returns v as a second operand, which may include a shift.
func (s *selector) shifted(v *ir.Value) mach.Operand {
	if len(v.Args) != 2 || !s.Nearby(v) {
		return s.Reg(v)
	}
	n, constant := v.Args[1].Bits()
	symbol := map[ir.Op]string{ir.Shl: "<<", ir.Mul: "<<", ir.ShrU: ">>", ir.ShrS: "->"}[v.Op]
	if v.Op == ir.Mul {
		constant, n = constant && bits.OnesCount64(n) == 1, uint64(bits.TrailingZeros64(n))
	}
	// A shift that is shared is only free to repeat if it is a short one to the left.
	if !constant || symbol == "" || v.Type.Size() < 4 || n >= uint64(v.Type.Kind.Bits()) || !s.UsedOnce(v) && (symbol != "<<" || n > 4) {
		return s.Reg(v)
	}
	x := s.Reg(v.Args[0])
	x.Symbol = fmt.Sprint(symbol, n)
	return x
}

var logical = map[ir.Op]string{ir.And: "AND", ir.Or: "ORR", ir.Xor: "EOR", ir.AndNot: "BIC"}

func (s *selector) integer(v *ir.Value) mach.Operand {
	k, x, y := v.Type.Kind, v.Args[0], v.Args[len(v.Args)-1]
	if v.Op.Commutes() && y.Op != ir.Const && (s.shifted(x).Symbol != "" || v.Op == ir.Add && s.Absorbs(x, ir.Mul)) {
		x, y = y, x
	}
	switch v.Op {
	case ir.Add, ir.PtrAdd, ir.Sub, ir.PtrDiff:
		return s.add(k, x, y, v.Op == ir.Sub || v.Op == ir.PtrDiff)
	case ir.Addr:
		return s.Copy(mach.General, s.Reg(x))
	case ir.And, ir.Or, ir.Xor, ir.AndNot:
		other := s.shifted(y)
		if c, ok := y.Bits(); ok && v.Op != ir.AndNot && isBitPattern(c, k.Bits()) {
			other = imm(c)
		}
		bound := choose(v.Op == ir.And, min(s.BitsOf(x), s.BitsOf(y)), max(s.BitsOf(x), s.BitsOf(y)))
		return s.Bounded(s.alu(logical[v.Op], k, other, s.Reg(x)), bound)
	case ir.Not:
		if k == ir.Bool {
			return s.alu("EOR", k, imm(1), s.Reg(x))
		}
		return s.alu("MVN", k, s.Reg(x))
	case ir.Neg:
		return s.alu("NEG", k, s.Reg(x))
	case ir.Abs:
		return s.alu("CNEG", k, condition(s.compareScalars(ir.LtS, x, mach.Constant(k, 0))), s.Reg(x))
	case ir.Mul:
		return s.multiply(k, x, y)
	case ir.MulHiS, ir.MulHiU:
		p, q := s.widened(x, v.Op == ir.MulHiS), s.widened(y, v.Op == ir.MulHiS)
		if k == ir.I64 {
			return s.gp(choose(v.Op == ir.MulHiS, "SMULH", "UMULH"), q, p)
		}
		return s.Bounded(s.gp("LSR", imm(k.Bits()), s.gp("MUL", q, p)), 64-k.Bits())
	case ir.DivS, ir.DivU, ir.RemS, ir.RemU:
		signed := v.Op == ir.DivS || v.Op == ir.RemS
		p, q := s.extended(x, signed), s.extended(y, signed)
		quotient := s.alu(choose(signed, "SDIV", "UDIV"), k, q, p)
		if v.Op == ir.DivS || v.Op == ir.DivU {
			return quotient
		}
		return s.alu("MSUB", k, q, p, quotient)
	case ir.MinS, ir.MaxS, ir.MinU, ir.MaxU:
		cond := s.compareScalars(choose(v.Op == ir.MinS || v.Op == ir.MaxS, ir.LtS, ir.LtU), x, y)
		return s.pick(choose(v.Op == ir.MinS || v.Op == ir.MinU, cond, cond.Not()), x, y)
	case ir.Shl, ir.ShrS, ir.ShrU:
		return s.shift(v)
	case ir.RotL, ir.PopCount, ir.Clz, ir.Ctz, ir.ByteSwap, ir.BitReverse:
		return s.moveBits(v)
	}
	return s.Reg(s.Expand(v))
}

func (s *selector) add(k ir.Kind, x, y *ir.Value, subtract bool) mach.Operand {
	if c, ok := y.Int(); ok && isAddend(c) {
		return s.alu(choose(subtract != (c < 0), "SUB", "ADD"), k, imm(max(c, -c)), s.Reg(x))
	}
	other := s.shifted(y)
	if other.Symbol == "" && s.Absorbs(y, ir.Mul) {
		return s.alu(choose(subtract, "MSUB", "MADD"), k, s.Reg(y.Args[1]), s.Reg(x), s.Reg(y.Args[0]))
	}
	return s.alu(choose(subtract, "SUB", "ADD"), k, other, s.Reg(x))
}

func (s *selector) multiply(k ir.Kind, x, y *ir.Value) mach.Operand {
	switch c, _ := y.Bits(); {
	case bits.OnesCount64(c) == 1:
		n := bits.TrailingZeros64(c)
		return s.Bounded(s.alu("LSL", k, imm(n), s.Reg(x)), s.BitsOf(x)+n)
	case bits.OnesCount64(c) == 2 && c&1 == 1:
		scaled := s.Reg(x)
		scaled.Symbol = fmt.Sprint("<<", bits.Len64(c)-1)
		return s.alu("ADD", k, scaled, s.Reg(x))
	}
	return s.alu("MUL", k, s.Reg(y), s.Reg(x))
}

func (s *selector) shift(v *ir.Value) mach.Operand {
	k, x, y := v.Type.Kind, v.Args[0], v.Args[1]
	name := map[ir.Op]string{ir.Shl: "LSL", ir.ShrS: "ASR", ir.ShrU: "LSR"}[v.Op]
	last, from := mach.Constant(k, uint64(k.Bits()-1)), s.Reg(x)
	if v.Op != ir.Shl {
		from = s.extended(x, v.Op == ir.ShrS)
	}
	if n, constant := y.Bits(); constant {
		if n > last.Table[0] && v.Op != ir.ShrS {
			return s.Integer(0)
		}
		n := int(min(n, last.Table[0]))
		bound := map[ir.Op]int{ir.Shl: s.BitsOf(x) + n, ir.ShrU: max(min(s.BitsOf(x), k.Bits())-n, 0), ir.ShrS: 64}[v.Op]
		return s.Bounded(s.alu(name, k, imm(n), from), bound)
	}
	count, inRange := s.ShiftCount(y)
	if !inRange && v.Op == ir.ShrS {
		count, inRange = s.Compute(ir.MinU, k, y, last), true
	}
	shifted := s.alu(name, k, s.Reg(count), from)
	if inRange {
		return shifted
	}
	return s.pick(s.compareScalars(ir.LeU, y, last), s.Wrap(k, shifted), mach.Constant(k, 0))
}

func (s *selector) moveBits(v *ir.Value) mach.Operand {
	k, x := v.Type.Kind, v.Args[0]
	spare := max(32-k.Bits(), 0)
	var count mach.Operand
	switch v.Op {
	case ir.RotL:
		if spare > 0 {
			return s.Reg(s.Expand(v))
		}
		if n, constant := v.Args[1].Bits(); constant {
			return s.alu("ROR", k, imm(-n%uint64(k.Bits())), s.Reg(x))
		}
		return s.alu("ROR", k, s.alu("NEG", k, s.Reg(v.Args[1])), s.Reg(x))
	case ir.ByteSwap, ir.BitReverse:
		reversed := s.alu(choose(v.Op == ir.ByteSwap, "REV", "RBIT"), k, s.Reg(x))
		if spare == 0 {
			return reversed
		}
		return s.Bounded(s.alu("LSR", k, imm(spare), reversed), k.Bits())
	case ir.PopCount:
		if isNibble(x) {
			// A constant holds all sixteen answers, which saves the trip through a vector register.
			answers, at := s.Reg(mach.Constant(ir.I64, 0x4332322132212110)), s.gp("LSL", imm(2), s.widened(x, false))
			count = s.gp("AND", imm(7), s.gp("LSR", at, answers))
			break
		}
		counts := s.vec("cnt", ir.I8, s.fp("FMOVD", s.widened(x, false)))
		count = s.gp("FMOVS", s.word("addv.8b", s.newVector(), counts))
	case ir.Clz:
		count = s.alu("CLZ", k, s.extended(x, false))
		if spare > 0 {
			count = s.alu("SUB", k, imm(spare), count)
		}
	default:
		from := s.Reg(x)
		if spare > 0 {
			from = s.alu("ORR", k, imm(1<<k.Bits()), from)
		}
		count = s.alu("CLZ", k, s.alu("RBIT", k, from))
	}
	return s.Bounded(count, bits.Len(uint(k.Bits())))
}

// isNibble reports whether x is plainly below 16.
func isNibble(x *ir.Value) bool {
	if x.Op == ir.And {
		mask, ok := x.Args[1].Bits()
		return ok && mask < 16
	}
	return x.Op == ir.MaskBits && x.Args[0].Type.Lanes <= 4
}
