package ptx

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/gpuframe"
)

// instructions lists the operations that are one instruction, with the letter of its type.
// A float instruction that names its rounding is never fused.
var instructions = map[ir.Op]struct {
	name   string
	letter byte
}{
	ir.Add: {"add", 's'}, ir.Sub: {"sub", 's'}, ir.Mul: {"mul.lo", 's'}, ir.Neg: {"neg", 's'}, ir.Abs: {"abs", 's'},
	ir.DivS: {"div", 's'}, ir.DivU: {"div", 'u'}, ir.RemS: {"rem", 's'}, ir.RemU: {"rem", 'u'},
	ir.And: {"and", 'b'}, ir.Or: {"or", 'b'}, ir.Xor: {"xor", 'b'}, ir.Not: {"not", 'b'}, ir.BitReverse: {"brev", 'b'},
	ir.Shl: {"shl", 'b'}, ir.ShrS: {"shr", 's'}, ir.ShrU: {"shr", 'u'}, ir.PopCount: {"popc", 'b'}, ir.Clz: {"clz", 'b'},
	ir.MinS: {"min", 's'}, ir.MinU: {"min", 'u'}, ir.MaxS: {"max", 's'}, ir.MaxU: {"max", 'u'},
	ir.MulHiS: {"mul.hi", 's'}, ir.MulHiU: {"mul.hi", 'u'},
	ir.Eq: {"setp.eq", 's'}, ir.Ne: {"setp.ne", 's'},
	ir.LtS: {"setp.lt", 's'}, ir.LeS: {"setp.le", 's'}, ir.LtU: {"setp.lt", 'u'}, ir.LeU: {"setp.le", 'u'},

	ir.FAdd: {"add.rn", 'f'}, ir.FSub: {"sub.rn", 'f'}, ir.FMul: {"mul.rn", 'f'}, ir.FDiv: {"div.rn", 'f'},
	ir.FMA: {"fma.rn", 'f'}, ir.FSqrt: {"sqrt.rn", 'f'}, ir.FNeg: {"neg", 'f'}, ir.FAbs: {"abs", 'f'},
	ir.FMin: {"min", 'f'}, ir.FMax: {"max", 'f'},
	ir.FEq: {"setp.eq", 'f'}, ir.FNe: {"setp.neu", 'f'}, ir.FLt: {"setp.lt", 'f'}, ir.FLe: {"setp.le", 'f'},
}

var roundings = map[ir.Op]string{ir.FFloor: "rmi", ir.FCeil: "rpi", ir.FTrunc: "rzi", ir.FRoundEven: "rni"}

// arithmetic emits a lanewise operation, and returns its result.
func (p *printer) arithmetic(v *ir.Value) string {
	from, to := v.Args[0].Type.Kind, v.Type.Kind
	args := p.all(v.Args)
	row, ok := instructions[v.Op]
	instruction := row.name + "." + typed(row.letter, from)
	switch v.Op {
	case ir.Select:
		return p.choice(to, args[0], args[1], args[2])
	case ir.Shl, ir.ShrS, ir.ShrU:
		args[1] = p.shiftCount(v.Args[1])
	case ir.Mul:
		if factor, isConst := v.Args[1].Bits(); isConst && bits.OnesCount64(factor) == 1 {
			return p.compute(to, "shl."+typed('b', to), args[0], strconv.Itoa(bits.TrailingZeros64(factor)))
		}
	case ir.And:
		if isSkewOfArgument(v) {
			args[0] = p.compute(to, instruction, args[0], gpuframe.SkewRegister)
		}
	case ir.PopCount, ir.Clz:
		return p.widen(v, 'u', p.compute(ir.I32, instruction, args...))
	case ir.FMin, ir.FMax:
		if !p.f.Fast { // PTX orders the zeros as Go does, but drops a NaN.
			nan := p.compute(ir.Bool, "setp.nan."+typed('f', to), args...)
			return p.choice(to, nan, p.constant(to, to.FloatBits(math.NaN())), p.compute(to, instruction, args...))
		}
	case ir.FDiv:
		if dividend, isConst := v.Args[0].Bits(); isConst && dividend == to.FloatBits(1) {
			return p.compute(to, "rcp.rn."+typed('f', to), args[1])
		}
	}
	switch {
	case ok:
		return p.compute(to, instruction, args...)
	case roundings[v.Op] != "":
		return p.compute(to, fmt.Sprintf("cvt.%s.%s.%[2]s", roundings[v.Op], typed('f', to)), args...)
	}
	return p.convert(v, args[0])
}

// isSkewOfArgument reports whether the And v takes the bits of an argument's address that decide its alignment.
func isSkewOfArgument(v *ir.Value) bool {
	mask, isConst := v.Args[1].Bits()
	low := v.Args[0]
	return isConst && mask < widest && low.Op == ir.Trunc && low.Args[0].Op == ir.Addr && isArgument(low.Args[0].Args[0])
}

func (p *printer) choice(k ir.Kind, cond, x, y string) string {
	if k != ir.Bool {
		return p.compute(k, "selp."+typed('b', k), x, y, cond)
	}
	return p.compute(k, "or.pred", p.compute(k, "and.pred", cond, x), p.compute(k, "and.pred", p.compute(k, "not.pred", cond), y))
}

// shiftCount returns a word that shifts as far as count does. PTX clamps it to the width, as Go does.
func (p *printer) shiftCount(count *ir.Value) string {
	if constant, ok := count.Bits(); ok {
		return strconv.FormatUint(min(constant, 64), 10)
	}
	if count.Type != i64 || p.ranges.Of(count).In(naturalInt32) {
		return p.low(count)
	}
	return p.compute(ir.I32, "cvt.u32.u64", p.compute(ir.I64, "min.u64", p.of(count), "64"))
}

// widen returns a word as the register of v, extended as letter says.
func (p *printer) widen(v *ir.Value, letter byte, word string) string {
	if v.Type != i64 {
		return word
	}
	p.lows[v] = word
	return p.compute(ir.I64, fmt.Sprintf("cvt.%c64.%[1]c32", letter), word)
}

// cut zero-extends the low bits of a word that make a k.
func (p *printer) cut(k ir.Kind, word string) string {
	if k.Size() >= 4 {
		return word
	}
	return p.compute(k, "and.b32", word, strconv.FormatUint(k.Wrap(math.MaxUint64), 10))
}

func (p *printer) convert(v *ir.Value, x string) string {
	from, to := v.Args[0].Type.Kind, v.Type.Kind
	cvt := func(mode string, toLetter, fromLetter byte) string {
		return p.compute(to, "cvt"+mode+"."+typed(toLetter, to)+"."+typed(fromLetter, from), x)
	}
	switch v.Op {
	case ir.ZExt:
		if from == ir.Bool {
			x = p.choice(ir.I32, x, "1", "0")
		}
		return p.widen(v, 'u', x)
	case ir.SExt:
		if from == ir.Bool {
			x = p.choice(ir.I32, x, "-1", "0")
		} else if from != ir.I32 {
			x = p.compute(ir.I32, fmt.Sprintf("cvt.s32.s%d", from.Bits()), x)
		}
		return p.widen(v, 's', p.cut(to, x))
	case ir.Trunc:
		return p.cut(to, p.low(v.Args[0]))
	case ir.SToF:
		return cvt(".rn", 'f', 's')
	case ir.UToF:
		return cvt(".rn", 'f', 'u')
	case ir.FToSSat:
		return cvt(".rzi", 's', 'f')
	case ir.FToUSat:
		return cvt(".rzi", 'u', 'f')
	case ir.FToF:
		if to == ir.F32 {
			return cvt(".rn", 'f', 'f')
		}
		return cvt("", 'f', 'f')
	case ir.F16ToF32:
		return p.throughHalf("cvt.u16.u32", x, "cvt.f32.f16")
	case ir.F32ToF16:
		return p.throughHalf("cvt.rn.f16.f32", x, "cvt.u32.u16")
	}
	panic("ptx: no instruction for " + v.Describe())
}

// throughHalf converts the word x into a 16-bit register, and that into a word.
func (p *printer) throughHalf(into, x, outOf string) string {
	result := p.register(ir.I32)
	fmt.Fprintf(&p.body, "\t{ .reg .b16 %%h; %s %%h, %s; %s %s, %%h; }\n", into, x, outOf, result)
	return result
}
