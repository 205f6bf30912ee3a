package front

import (
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/isa"
)

// bitsIntrinsic returns the function of math/bits with that name, at any width.
func bitsIntrinsic(name string) intrinsic {
	switch strings.TrimRight(name, "0123456789") {
	case "LeadingZeros":
		return bitCount(ir.Clz)
	case "TrailingZeros":
		return bitCount(ir.Ctz)
	case "OnesCount":
		return bitCount(ir.PopCount)
	case "Reverse":
		return lanewise(ir.BitReverse)
	case "ReverseBytes":
		return lanewise(ir.ByteSwap)
	case "Len":
		return func(l *lowerer, c *call) []*ir.Value {
			return values(l.sub(l.Int(int64(c.arg(0).Type.Kind.Bits())), bitCount(ir.Clz)(l, c)[0]))
		}
	case "RotateLeft":
		return func(l *lowerer, c *call) []*ir.Value {
			return values(l.Do(ir.RotL, c.arg(0), l.Resize(ir.ZExt, c.arg(0).Type.Kind, c.arg(1))))
		}
	case "Add":
		return func(l *lowerer, c *call) []*ir.Value {
			partial := l.Do(ir.Add, c.arg(0), c.arg(1))
			sum := l.Do(ir.Add, partial, c.arg(2))
			return values(sum, l.eitherCarry(c, l.Do(ir.LtU, partial, c.arg(0)), l.Do(ir.LtU, sum, partial)))
		}
	case "Sub":
		return func(l *lowerer, c *call) []*ir.Value {
			partial := l.Do(ir.Sub, c.arg(0), c.arg(1))
			return values(l.Do(ir.Sub, partial, c.arg(2)), l.eitherCarry(c, l.Do(ir.LtU, c.arg(0), c.arg(1)), l.Do(ir.LtU, partial, c.arg(2))))
		}
	case "Mul":
		return func(l *lowerer, c *call) []*ir.Value {
			return values(l.Do(ir.MulHiU, c.arg(0), c.arg(1)), l.Do(ir.Mul, c.arg(0), c.arg(1)))
		}
	}
	return nil
}

// eitherCarry returns 1 if one of the two steps of Add or Sub wraps. With a carry of 0 or 1 they cannot both, so a sum will do.
func (l *lowerer) eitherCarry(c *call, first, second *ir.Value) *ir.Value {
	k := c.arg(0).Type.Kind
	return l.Do(ir.Add, l.Convert(ir.ZExt, k, first), l.Convert(ir.ZExt, k, second))
}

func bitCount(op ir.Op) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value { return values(l.Resize(ir.ZExt, ir.I64, l.Do(op, c.arg(0)))) }
}

// binaryIntrinsic returns a fixed-width method of one of encoding/binary's byte orders.
func binaryIntrinsic(name string) intrinsic {
	order, method, _ := strings.Cut(name, ".")
	width, put := strings.CutPrefix(method, "Put")
	kind, ok := map[string]ir.Kind{"Uint16": ir.I16, "Uint32": ir.I32, "Uint64": ir.I64}[width]
	if !ok || order != "littleEndian" && order != "bigEndian" {
		return nil
	}
	return func(l *lowerer, c *call) []*ir.Value {
		ordered := func(x *ir.Value) *ir.Value {
			if order == "bigEndian" {
				return l.Do(ir.ByteSwap, x)
			}
			return x
		}
		p := l.wordOf(c.args[1], kind)
		defer l.guardedBy(p)()
		if !put {
			l.willLoad(p)
			return values(ordered(l.Load(kind.Scalar(), p.root, p.offset)))
		}
		l.willStore(p)
		l.Store(p.root, p.offset, ordered(c.arg(2)))
		return nil
	}
}

// wordOf returns the first byte of a slice or string, once it is checked to hold a whole word.
func (l *lowerer) wordOf(text value, word ir.Kind) place {
	bytes := l.elements(text)
	last := l.Int(int64(word.Size() - 1))
	fits := l.Do(ir.LtU, last, bytes.length)
	l.check(Site{Kind: Index}, fits, last, bytes.length)
	return l.bounded(bytes).where(fits)
}

// divideWide lowers bits.Div64 where there is an instruction for it, and otherwise returns nil.
func (l *lowerer) divideWide(c *call) []*ir.Value {
	if c.fn.FullName() != "math/bits.Div64" || l.Func.Kernel != nil {
		return nil
	}
	l.out.UsesArch = true
	if l.request.ISA == isa.NEON.String() {
		return nil
	}
	hi, lo, y := c.arg(0), c.arg(1), c.arg(2)
	l.require(Site{Kind: Divide}, l.DoInt(ir.Ne, y, 0))
	l.require(fault("integer overflow"), l.Do(ir.LtU, hi, y))
	return values(l.Do(ir.DivWide, hi, lo, y), l.Do(ir.RemWide, hi, lo, y))
}
