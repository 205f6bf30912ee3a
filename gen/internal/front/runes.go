package front

import (
	"go/ast"
	"go/types"
	"unicode/utf8"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (l *lowerer) rangeOverRunes(s *ast.RangeStmt, label string) {
	if l.isMarked(s) {
		l.refuse("a //lanes:simd loop must be counted, but a range over a string decodes UTF-8: range over []byte(s) or len(s)")
	}
	text := l.elements(l.evaluate(s.X)[0])
	next := l.copyOf(s.Range, l.zero(intType))
	p := plan{stmt: s, label: label, body: s.Body, counter: -1, head: func(*ir.Value) {
		at := l.load(next).one()
		l.exitUnless(l.Do(ir.LtS, at, text.length))
		r, size := l.decodeRune(text, at)
		l.store(next, scalar(intType, l.add(at, size)))
		l.assignRanged(s, scalar(intType, at), scalar(types.Typ[types.Rune], l.Convert(ir.Trunc, ir.I32, r)))
	}}
	l.repeatOrCautiously(p, p, nil)
}

// decodeRune returns the code point at a byte of text and its size, or U+FFFD and 1, as I64s.
func (l *lowerer) decodeRune(text sequence, at *ir.Value) (r, size *ir.Value) {
	byteAt := func(i *ir.Value) *ir.Value { return l.wide(l.load(l.element(text, i))) }
	lead := byteAt(at)
	decoded := l.If(l.DoInt(ir.LtU, lead, utf8.RuneSelf), func() []*ir.Value { return values(lead, l.Int(1)) }, func() []*ir.Value {
		size := l.DoInt(ir.Sub, l.Do(ir.Clz, l.DoInt(ir.Xor, lead, 0xff)), 56) // the lead's leading ones
		valid := l.and(l.DoInt(ir.LtU, l.DoInt(ir.Sub, size, 2), 3), l.Do(ir.LeS, l.add(at, size), text.length))
		end := l.Do(ir.Select, valid, size, l.Int(0))
		payload := l.Do(ir.And, lead, l.Do(ir.ShrU, l.Int(0x7f), size))
		rest := l.For(l.Int(1), end, 1, values(payload, valid), func(i *ir.Value, carried []*ir.Value) []*ir.Value {
			bits := l.DoInt(ir.Xor, byteAt(l.add(at, i)), 0x80)
			return values(l.Do(ir.Or, l.DoInt(ir.Shl, carried[0], 6), bits), l.and(carried[1], l.DoInt(ir.LtU, bits, 0x40)))
		})
		rest.Mode = ir.Short
		r := rest.Results[0]
		least := l.Do(ir.Select, l.DoInt(ir.Eq, size, 2), l.Int(0x80), l.Do(ir.Select, l.DoInt(ir.Eq, size, 3), l.Int(0x800), l.Int(0x10000)))
		inRange := l.and(l.Do(ir.LeU, least, r), l.DoInt(ir.LeU, r, utf8.MaxRune))
		valid = l.and(l.and(rest.Results[1], inRange), l.DoInt(ir.Ne, l.DoInt(ir.And, r, -0x800), 0xd800))
		return values(l.Do(ir.Select, valid, r, l.Int(utf8.RuneError)), l.Do(ir.Select, valid, size, l.Int(1)))
	})
	return decoded[0], decoded[1]
}
