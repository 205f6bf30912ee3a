package amd64

import (
	"math"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

var (
	ax = mach.Physical(mach.General, 0)
	cx = mach.Physical(mach.General, 1)
	dx = mach.Physical(mach.General, 2)
)

func (s *selector) integer(v *ir.Value) mach.Operand {
	k, x, y := v.Type.Kind, v.Args[0], v.Args[len(v.Args)-1]
	switch v.Op {
	case ir.Add, ir.PtrAdd:
		return s.add(k, x, y)
	case ir.Sub, ir.PtrDiff:
		if c, ok := y.Int(); ok && v.Op == ir.Sub {
			return s.add(k, x, mach.Constant(k, uint64(-c)))
		}
		if s.isCarry(y) {
			return s.withCarry("SBB", k, x, y)
		}
		return s.alu("SUB", k, s.Reg(x), s.whole(y))
	case ir.Addr:
		return s.Copy(mach.General, s.Reg(x))
	case ir.And:
		return s.and(k, x, y)
	case ir.Or, ir.Xor:
		return s.Bounded(s.alu(twoAddress[v.Op], k, s.whole(x), s.source(y)), s.widest(k, x, y))
	case ir.AndNot:
		return s.Bounded(s.result(k, s.gp("ANDN"+wide(k), s.whole(x), s.Reg(y))), s.BitsOf(x))
	case ir.Not:
		if k == ir.Bool {
			return s.alu("XOR", k, s.Reg(x), mach.Imm(1))
		}
		if count := s.lowBitCount(x); count != nil {
			return s.result(k, s.gp("BZHIQ", s.Reg(count), s.Integer(-1)))
		}
		return s.result(k, s.update("NOT"+wide(k), s.Reg(x)))
	case ir.Neg:
		return s.result(k, s.update("NEG"+wide(k), s.Reg(x)))
	case ir.Abs:
		return s.choose(negative, s.Reg(x), s.update("NEG"+exact(k), s.Reg(x)))
	case ir.Mul:
		if _, isWide := s.products[factorsOf(v)]; isWide {
			return s.wideProductOf(v).low
		}
		return s.multiply(k, x, y)
	case ir.MulHiS, ir.MulHiU:
		return s.multiplyHigh(v)
	case ir.DivS, ir.DivU, ir.RemS, ir.RemU, ir.DivWide, ir.RemWide:
		return s.divide(v)
	case ir.Shl, ir.ShrS, ir.ShrU:
		return s.shift(v)
	case ir.RotL:
		return s.rotate(k, x, y)
	case ir.MinS, ir.MinU, ir.MaxS, ir.MaxU:
		s.emit("CMP"+exact(k), s.Reg(x), s.Reg(y))
		keepsX := map[ir.Op]mach.Cond{ir.MinS: less, ir.MinU: below, ir.MaxS: greater, ir.MaxU: above}[v.Op]
		return s.choose(keepsX, s.Reg(x), s.Reg(y))
	case ir.AddSatS, ir.AddSatU, ir.SubSatS, ir.SubSatU:
		return s.saturate(v)
	case ir.PopCount, ir.Clz, ir.Ctz, ir.ByteSwap:
		return s.countBits(v)
	}
	return s.Reg(s.Expand(v))
}

// lowBitCount returns n if x is -1 << uint8(n), and otherwise nil.
func (s *selector) lowBitCount(x *ir.Value) *ir.Value {
	if x.Type.Kind == ir.I64 && s.Absorbs(x, ir.Shl) && x.Args[0].Is(-1) && x.Args[1].Op == ir.And && x.Args[1].Args[1].Is(math.MaxUint8) {
		return x.Args[1].Args[0]
	}
	return nil
}

// widest returns how many bits of x or y may be set once they are operands of an instruction.
func (s *selector) widest(k ir.Kind, x, y *ir.Value) int {
	if c, ok := y.Int(); ok && c < 0 {
		return max(k.Bits(), 32)
	}
	return max(s.BitsOf(x), s.BitsOf(y))
}

// add uses LEA where that does the work of two instructions.
func (s *selector) add(k ir.Kind, x, y *ir.Value) mach.Operand {
	switch {
	case s.isCarry(y):
		return s.withCarry("ADC", k, x, y)
	case s.isCarry(x):
		return s.withCarry("ADC", k, y, x)
	}
	if c, ok := y.Int(); ok && (s.Absorbs(x, ir.Mul) || s.Absorbs(x, ir.Shl)) {
		if times := s.SplitOffset(x, c, func(factor int64) bool { return isScale(factor - 1) }); times.Scale > 1 {
			if at, ok := s.sum(times.Index, mach.Offset{Index: times.Index, Scale: times.Scale - 1, Disp: c}); ok {
				return s.result(k, s.gp("LEA"+wide(k), at))
			}
		}
	}
	var disp int64
	if c, ok := y.Int(); ok && s.Absorbs(x, ir.Add) && x.Args[1].Op != ir.Const && s.FoldableLoad(x.Args[1]) == nil {
		x, y, disp = x.Args[0], x.Args[1], c
	}
	for _, pair := range [][2]*ir.Value{{x, y}, {y, x}} {
		if !s.Absorbs(pair[1], ir.Mul) && !s.Absorbs(pair[1], ir.Shl) || pair[0].Op == ir.Const {
			continue
		}
		if offset := s.SplitOffset(pair[1], disp, isScale); offset.Scale > 1 {
			if at, ok := s.sum(pair[0], offset); ok {
				return s.result(k, s.gp("LEA"+wide(k), at))
			}
		}
	}
	if disp == 0 {
		return s.alu("ADD", k, s.whole(x), s.source(y))
	}
	if at, ok := s.sum(x, mach.Offset{Index: y, Scale: 1, Disp: disp}); ok {
		return s.result(k, s.gp("LEA"+wide(k), at))
	}
	return s.alu("ADD", k, s.alu("ADD", k, s.Reg(x), s.Reg(y)), s.source(mach.Constant(k, uint64(disp))))
}

func (s *selector) and(k ir.Kind, x, y *ir.Value) mach.Operand {
	bound := min(s.BitsOf(x), s.widest(k, y, y))
	switch mask, _ := y.Bits(); {
	case mask == math.MaxUint8 || mask == math.MaxUint16 || mask == math.MaxUint32:
		return s.Bounded(s.gp(zeroExtensions[bits.Len64(mask)/8], s.rm(x)), bits.Len64(mask))
	case s.Absorbs(y, ir.Add) && y.Args[0] == x && y.Args[1].Is(-1), s.Absorbs(y, ir.Sub) && y.Args[0] == x && y.Args[1].Is(1):
		return s.result(k, s.gp("BLSR"+wide(k), s.Reg(x)))
	}
	return s.Bounded(s.alu("AND", k, s.whole(x), s.source(y)), bound)
}

func (s *selector) multiply(k ir.Kind, x, y *ir.Value) mach.Operand {
	switch c, ok := y.Int(); {
	case ok && c > 0 && c&(c-1) == 0:
		return s.shiftLeft(k, x, bits.TrailingZeros64(uint64(c)))
	case ok && (c == 3 || c == 5 || c == 9):
		return s.result(k, s.gp("LEA"+wide(k), mach.Through(s.Reg(x)).Indexed(s.Reg(x), int(c-1))))
	case ok && c > 0 && isScale(c>>bits.TrailingZeros64(uint64(c))-1): // 3, 5 or 9, shifted: two cycles for three
		n := bits.TrailingZeros64(uint64(c))
		return s.alu("SHL", k, s.multiply(k, x, mach.Constant(k, uint64(c>>n))), mach.Imm(int64(n)))
	case ok && c > 2 && c&(c+1) == 0 && bits.Len64(uint64(c)) < k.Bits(): // x*(2^n-1) = x<<n - x, in two cycles for three
		return s.alu("SUB", k, s.shiftLeft(k, x, bits.Len64(uint64(c))), s.Reg(x))
	case ok && c > 2 && (c-1)&(c-2) == 0: // x*(2^n+1) = x<<n + x
		return s.alu("ADD", k, s.shiftLeft(k, x, bits.Len64(uint64(c))-1), s.Reg(x))
	case ok && mach.FitsInt32(c):
		return s.result(k, s.gp("IMUL3"+wide(k), mach.Imm(c), s.whole(x)))
	}
	return s.alu("IMUL", k, s.whole(x), s.whole(y))
}

func (s *selector) multiplyHigh(v *ir.Value) mach.Operand {
	k, x, y := v.Type.Kind, v.Args[0], v.Args[1]
	switch {
	case k == ir.I64 && v.Op == ir.MulHiU:
		return s.wideProductOf(v).high
	case k == ir.I64:
		high := s.Temp(mach.General, 8)
		s.emit("IMULQ", s.rm(x), s.Tie(s.Reg(y)).Pinned(ax), high.Pinned(dx))
		return high.Value()
	}
	extend := s.unsigned
	if v.Op == ir.MulHiS {
		extend = s.signed
	}
	product := s.update("IMULQ", extend(y), extend(x))
	return s.Bounded(s.update("SHRQ", mach.Imm(int64(k.Bits())), product), 64-k.Bits())
}

func (s *selector) saturate(v *ir.Value) mach.Operand {
	k, x, y := v.Type.Kind, v.Args[0], v.Args[1]
	name, cond, limit := "ADD", below, s.Integer(-1)
	if v.Op == ir.SubSatS || v.Op == ir.SubSatU {
		name, limit = "SUB", s.Integer(0)
	}
	if v.Op == ir.AddSatS || v.Op == ir.SubSatS {
		sign := s.Compute(ir.ShrS, k, x, mach.Constant(k, uint64(k.Bits()-1)))
		cond, limit = overflow, s.Reg(s.Compute(ir.Xor, k, sign, mach.Constant(k, uint64(k.MaxInt()))))
	}
	wrapped := s.Tie(s.Reg(x))
	s.emit(name+exact(k), s.Reg(y), wrapped).Rigid = true
	return s.choose(cond, limit, wrapped)
}
