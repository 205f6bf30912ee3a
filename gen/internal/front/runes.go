package front

import (
	"go/ast"
	"go/types"
	"unicode/utf8"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (l *lowerer) rangeOverRunes(s *ast.RangeStmt, label string, text sequence, from *ir.Value) {
	next := l.copyOf(s.Range, scalar(intType, from))
	p := plan{stmt: s, label: label, body: s.Body, counter: -1, head: func(*ir.Value) {
		at := l.load(next).one()
		l.exitUnless(l.Do(ir.LtS, at, text.length))
		if l.resumeOf(s) != nil {
			l.startTrip(l.sub(at, from))
		}
		r, size := l.decodeRune(text, at)
		l.store(next, scalar(intType, l.add(at, size)))
		if l.resumeOf(s) != nil {
			l.inRegion.progress = l.sub(l.add(at, size), from)
		}
		l.assignRanged(s, scalar(intType, at), scalar(types.Typ[types.Rune], l.Convert(ir.Trunc, ir.I32, r)))
	}}
	l.repeatOrCautiously(p, p, nil)
}

// decodeRune returns the code point at a byte of text and its size, or U+FFFD and 1, as I64s.
// Each size is a constant behind a branch, so that the next rune need not wait for this one.
func (l *lowerer) decodeRune(text sequence, at *ir.Value) (r, size *ir.Value) {
	byteAt := func(k int64) *ir.Value { return l.wide(l.load(l.element(text, l.add(at, l.Int(k))))) }
	lead := byteAt(0)
	invalid := func() []*ir.Value { return values(l.Int(utf8.RuneError), l.Int(1)) }
	// sized decodes a rune of n bytes. Its first has n ones and a zero on top, and the others 10. If the first has
	// other bits there, they stay in the result, and put it out of range.
	sized := func(n, least, most int64) func() []*ir.Value {
		return func() []*ir.Value {
			return l.Rarely(l.Do(ir.LtS, text.length, l.DoInt(ir.Add, at, n)), invalid, func() []*ir.Value {
				r, rest := l.DoInt(ir.Xor, lead, 0xff00>>n&0xff), l.Int(0)
				for k := int64(1); k < n; k++ {
					bits := l.DoInt(ir.Xor, byteAt(k), 0x80)
					r, rest = l.Do(ir.Or, l.DoInt(ir.Shl, r, 6), bits), l.Do(ir.Or, rest, bits)
				}
				bad := l.or(l.Do(ir.LtU, l.Int(0x3f), rest), l.Do(ir.LtU, l.Int(most-least), l.DoInt(ir.Sub, r, least)))
				if n == 3 { // surrogates
					bad = l.or(bad, l.DoInt(ir.Eq, l.DoInt(ir.And, r, -0x800), 0xd800))
				}
				return l.Rarely(bad, invalid, func() []*ir.Value { return values(r, l.Int(n)) })
			})
		}
	}
	decoded := l.If(l.DoInt(ir.LtU, lead, utf8.RuneSelf), func() []*ir.Value { return values(lead, l.Int(1)) }, func() []*ir.Value {
		return l.If(l.DoInt(ir.LtU, lead, 0xe0), sized(2, 0x80, 0x7ff), func() []*ir.Value {
			return l.If(l.DoInt(ir.LtU, lead, 0xf0), sized(3, 0x800, 0xffff), sized(4, 0x10000, utf8.MaxRune))
		})
	})
	return decoded[0], decoded[1]
}
