package arm64

import (
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A piece that is shorter than a register is computed as a whole one.

var (
	lanewise = map[ir.Op]string{
		ir.Add: "add", ir.Sub: "sub", ir.Mul: "mul", ir.Neg: "neg", ir.Abs: "abs", ir.Clz: "clz", ir.BitReverse: "rbit",
		ir.MinS: "smin", ir.MinU: "umin", ir.MaxS: "smax", ir.MaxU: "umax", ir.AvgU: "urhadd",
		ir.AddSatS: "sqadd", ir.AddSatU: "uqadd", ir.SubSatS: "sqsub", ir.SubSatU: "uqsub",
		ir.FLesser: "fminnm", ir.FGreater: "fmaxnm",
	}
	bitwise = map[ir.Op]string{ir.And: "and", ir.Or: "orr", ir.Xor: "eor", ir.AndNot: "bic", ir.Not: "mvn"}
	// comparisons take their operands the other way round.
	comparisons = map[ir.Op]string{
		ir.Eq: "cmeq", ir.LtS: "cmgt", ir.LeS: "cmge", ir.LtU: "cmhi", ir.LeU: "cmhs", ir.FEq: "fcmeq", ir.FLt: "fcmgt", ir.FLe: "fcmge",
	}
	opposites = map[ir.Op]ir.Op{ir.Ne: ir.Eq, ir.FNe: ir.FEq}
)

func (s *selector) regs(values []*ir.Value) []mach.Operand {
	regs := make([]mach.Operand, len(values))
	for i, v := range values {
		regs[i] = s.Reg(v)
	}
	return regs
}

func (s *selector) vector(v *ir.Value) mach.Operand {
	for _, form := range []func(*ir.Value) (mach.Operand, bool){s.widening, s.combined, s.lanes, s.across} {
		if x, ok := form(v); ok {
			return x
		}
	}
	k, x, y := v.Type.Kind, v.Args[0], v.Args[len(v.Args)-1]
	switch v.Op {
	case ir.Bitcast:
		return s.Reg(x)
	case ir.Select:
		return s.blend(x, v.Args[1], y)
	case ir.Ne, ir.FNe:
		return s.vec("mvn", ir.I8, s.vec(comparisons[opposites[v.Op]], x.Type.Kind, s.Reg(x), s.Reg(y)))
	case ir.Shl, ir.ShrS, ir.ShrU:
		return s.shiftLanes(v)
	case ir.RotL:
		n := y.Table[0] % uint64(k.Bits())
		return s.onto("sri", k, s.vec("shl", k, s.Reg(x), imm(n)), s.Reg(x), imm(uint64(k.Bits())-n))
	case ir.CarrylessMul, ir.CarrylessMulBytes:
		return s.carryless(v)
	case ir.PopCount:
		return s.addPairs(s.vec("cnt", ir.I8, s.Reg(x)), k)
	case ir.Trunc, ir.NarrowS, ir.NarrowU, ir.F32ToF16, ir.FToF:
		return s.narrow([]*ir.Value{v})
	case ir.FMA:
		negated, factors, subtracted, addend := s.FusedParts(v)
		name, operands := s.product(choose(negated, "fmls", "fmla"), factors[0], factors[1])
		return s.onto(name, k, s.Reg(choose(subtracted, y, addend)), operands...)
	case ir.FMul:
		name, operands := s.product("fmul", x, y)
		return s.vec(name, k, operands...)
	}
	switch {
	case v.Op == ir.Mul && k == ir.I64:
		return s.multiplyDoublewords(s.Reg(x), s.Reg(y))
	case v.Op.IsCompare():
		return s.vec(comparisons[v.Op], x.Type.Kind, s.Reg(y), s.Reg(x))
	case bitwise[v.Op] != "":
		return s.vec(bitwise[v.Op], ir.I8, s.regs(v.Args)...)
	case lanewise[v.Op] != "":
		return s.vec(lanewise[v.Op], k, s.regs(v.Args)...)
	case floatMnemonics[v.Op] != "":
		return s.vec(strings.ToLower(floatMnemonics[v.Op]), k, s.regs(v.Args)...)
	}
	panic(ir.Errorf(v.Pos, "internal error: no instruction for %s", v.Describe()))
}

// combined selects the instructions that do two operations at once.
func (s *selector) combined(v *ir.Value) (mach.Operand, bool) {
	k := v.Type.Kind
	for i, y := range slices.Backward(v.Args) {
		if len(v.Args) == 2 && i == 0 && !v.Op.Commutes() || len(v.Args) > 2 || !s.Absorbs(y, y.Op) {
			continue
		}
		x := v.Args[len(v.Args)-1-i]
		switch pair := [2]ir.Op{v.Op, y.Op}; pair {
		case [2]ir.Op{ir.Add, ir.Mul}, [2]ir.Op{ir.Sub, ir.Mul}:
			if k != ir.I64 {
				return s.onto(choose(v.Op == ir.Add, "mla", "mls"), k, s.Reg(x), s.regs(y.Args)...), true
			}
		case [2]ir.Op{ir.Add, ir.ShrS}, [2]ir.Op{ir.Add, ir.ShrU}:
			if n, ok := y.Args[1].Bits(); ok && 0 < n && n < uint64(k.Bits()) {
				return s.onto(choose(y.Op == ir.ShrS, "ssra", "usra"), k, s.Reg(x), s.Reg(y.Args[0]), imm(n)), true
			}
		case [2]ir.Op{ir.Add, ir.SumAbsDiff}:
			return s.onto("uadalp", ir.I32, s.Reg(x), s.addPairs(s.distances(y), ir.I32)), true
		case [2]ir.Op{ir.Add, ir.DotAdd}:
			if y.Args[0].Is(0) {
				return s.dot(y, x), true
			}
		case [2]ir.Op{ir.Sub, ir.MinU}, [2]ir.Op{ir.Sub, ir.MinS}:
			if x.Op == choose(y.Op == ir.MinU, ir.MaxU, ir.MaxS) && sameOperands(x, y) {
				return s.vec(choose(y.Op == ir.MinU, "uabd", "sabd"), k, s.regs(y.Args)...), true
			}
		case [2]ir.Op{ir.Or, ir.Not}, [2]ir.Op{ir.And, ir.Not}:
			return s.vec(choose(v.Op == ir.Or, "orn", "bic"), ir.I8, s.Reg(x), s.Reg(y.Args[0])), true
		case [2]ir.Op{ir.Xor, ir.AvgU}:
			// A signed average is an unsigned one between flips of the sign bits.
			isFlipped := func(z *ir.Value) bool { return z.Op == ir.Xor && z.Args[1].Is(k.MinInt()) && s.Nearby(z) }
			if x.Is(k.MinInt()) && isFlipped(y.Args[0]) && isFlipped(y.Args[1]) {
				return s.vec("srhadd", k, s.Reg(y.Args[0].Args[0]), s.Reg(y.Args[1].Args[0])), true
			}
		case [2]ir.Op{ir.Or, ir.Lookup}:
			if isOtherLookup(x, y) {
				return s.onto("tbx", ir.I8, s.Reg(x), s.tableAndIndex(y)...), true
			}
		case [2]ir.Op{ir.Ne, ir.And}:
			if x.Is(0) {
				return s.vec("cmtst", y.Type.Kind, s.regs(y.Args)...), true
			}
		case [2]ir.Op{ir.FAbs, ir.FSub}:
			return s.vec("fabd", k, s.regs(y.Args)...), true
		}
	}
	return mach.Operand{}, false
}

func sameOperands(x, y *ir.Value) bool {
	return x.Args[0] == y.Args[0] && x.Args[1] == y.Args[1] || x.Args[0] == y.Args[1] && x.Args[1] == y.Args[0]
}

// product returns the name and the factors of a multiplication, by one lane of a register if a factor repeats that.
func (s *selector) product(name string, x, y *ir.Value) (string, []mach.Operand) {
	for _, factors := range [][2]*ir.Value{{x, y}, {y, x}} {
		if from, at, ok := s.repeated(factors[1]); ok && s.Nearby(factors[1]) {
			return name + "/lane", []mach.Operand{s.Reg(factors[0]), from, imm(at)}
		}
	}
	return name, []mach.Operand{s.Reg(x), s.Reg(y)}
}

func (s *selector) blend(mask, x, y *ir.Value) mach.Operand {
	m := s.Reg(mask)
	switch opposite, ok := opposites[mask.Op]; {
	case mask.Op == ir.Not:
		return s.blend(mask.Args[0], y, x)
	case ok && s.Absorbs(mask, mask.Op) && mask.Args[0].Op != ir.And:
		m, x, y = s.vec(comparisons[opposite], mask.Args[0].Type.Kind, s.regs(mask.Args)...), y, x
	}
	switch {
	case y.Is(0):
		return s.vec("and", ir.I8, s.Reg(x), m)
	case x.Is(0):
		return s.vec("bic", ir.I8, s.Reg(y), m)
	}
	return s.onto("bsl", ir.I8, m, s.Reg(x), s.Reg(y))
}

func (s *selector) shiftLanes(v *ir.Value) mach.Operand {
	k, x, count := v.Type.Kind, s.Reg(v.Args[0]), v.Args[1]
	sign, width := choose(v.Op == ir.ShrS, "s", "u"), uint64(k.Bits())
	switch n, uniform := count.Bits(); {
	case uniform && n == 0:
		return x
	case uniform && v.Op != ir.Shl:
		return s.vec(sign+"shr", k, x, imm(min(n, width)))
	case uniform && n < width:
		return s.vec("shl", k, x, imm(n))
	case count.Op == ir.Const:
		lanes := make([]uint64, len(count.Table))
		for i, n := range count.Table {
			lanes[i] = choose(v.Op == ir.Shl, min(n, width), -min(n, width))
		}
		return s.vec(sign+"shl", k, x, s.Bytes(ir.Pack(k, lanes)))
	case v.Op == ir.Shl:
		return s.vec("ushl", k, x, s.Reg(count))
	case count.Op == ir.Neg:
		return s.vec(sign+"shl", k, x, s.Reg(count.Args[0]))
	}
	return s.vec(sign+"shl", k, x, s.vec("neg", k, s.Reg(count)))
}

// multiplyDoublewords adds the crossed products of the halves, moved up, to the product of the lower ones.
func (s *selector) multiplyDoublewords(x, y mach.Operand) mach.Operand {
	crossed := s.vec("uaddlp", ir.I32, s.vec("mul", ir.I32, x, s.vec("rev64", ir.I32, y)))
	lower := func(x mach.Operand) mach.Operand { return s.word("xtn.2s", s.newVector(), x) }
	return s.word("umlal.2s", s.Tie(s.vec("shl", ir.I64, crossed, imm(32))), lower(x), lower(y))
}

// addPairs sums adjacent unsigned bytes into lanes of kind k.
func (s *selector) addPairs(x mach.Operand, k ir.Kind) mach.Operand {
	for from := ir.I8; from < k; from++ {
		x = s.vec("uaddlp", from, x)
	}
	return x
}
